from collections.abc import Mapping, Sequence
from typing import Any, Self, TypedDict, final, type_check_only

__all__ = [
    "VERSION",
    "Array",
    "Chain",
    "Device",
    "Job",
    "devices",
    "effects",
    "presets",
    "unload_drivers",
]

VERSION: str

@type_check_only
class ParamInfo(TypedDict):
    name: str
    about: str
    kind: str
    choices: list[str]
    default: str | None
    range: list[float] | None

@type_check_only
class EffectInfo(TypedDict):
    name: str
    about: str
    params: list[ParamInfo]

def effects() -> list[EffectInfo]: ...
def presets() -> list[str]:
    """The names of the built-in presets."""

def devices() -> list[str]: ...
def unload_drivers() -> None: ...

@final
class Array:
    def __new__(cls, source: object, axes: str) -> Self: ...
    @property
    def is_sparse(self) -> bool: ...

@final
class Chain:
    def __new__(cls, links: Sequence[tuple[Chain, bool]]) -> Self: ...
    @staticmethod
    def effect(name: str) -> Chain: ...
    @staticmethod
    def preset(name: str) -> Chain: ...
    @property
    def effects(self) -> list[str]: ...
    @property
    def notes(self) -> list[str]: ...
    def find(self, stage: str) -> int: ...
    def kind_of(self, stage: int, name: str) -> str: ...
    def with_text(self, stage: int, name: str, text: str | None) -> Chain: ...

@final
class Job:
    def __new__(
        cls, chain: Chain, image: Array, arrays: Mapping[str, Array], options: dict[str, Any]
    ) -> Self: ...
    def result_size(self) -> tuple[int, int]: ...

@final
class Device:
    def __new__(cls, name: str | None, cuda: int | None, validate: bool) -> Self: ...
    def describe(self) -> tuple[str, bool]: ...
    def run(
        self, job: Job, result: Array, stream: int, wait: bool, timed: bool
    ) -> list[tuple[float, list[tuple[str, float]]]]: ...
    def close(self) -> None: ...

"""Keeps each device open between calls, and out of the way of a fork and of the exit."""

import atexit
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from . import _native


class Device:
    """Its lock is held for as long as a thread is in the driver."""

    def __init__(self, name: str | None, cuda: int | None) -> None:
        self.lock = threading.RLock()
        self.native = _native.Device(name, cuda, os.environ.get("VKFX_VALIDATE") == "1")
        self._is_default = name is None

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self.lock:
            _check_exit()
            yield

    @cached_property
    def name(self) -> str:
        """The first use opens the device."""
        name, is_software = self.native.describe()
        if is_software and self._is_default:
            message = f"vkfx found no GPU, and runs slowly on {name}"
            warnings.warn(message, RuntimeWarning, stacklevel=1)
        return name


_devices: dict[tuple[str | None, int | None], Device] = {}
_lock = threading.RLock()
_exiting_thread: int | None = None


def devices() -> list[str]:
    """The names of the Vulkan devices, in order."""
    with _lock:
        _check_exit()
        return _native.devices()


def get(name: int | str | None, cuda: int | None) -> Device:
    """The device of a CUDA ordinal if there is one, and otherwise the one that `name` chooses."""
    if not isinstance(name, int | str | None):
        raise TypeError(f"`device` is an index or a name, not of type {type(name).__name__}")
    key = (None if name is None or cuda is not None else str(name), cuda)
    with _lock:
        if key not in _devices:
            _devices[key] = Device(*key)
        return _devices[key]


def release() -> None:
    """Closes every device, which frees its memory, pipelines and histories.

    The next call opens its device again.
    """
    with _lock:
        for device in _devices.values():
            with device.lock:
                device.native.close()


def _suspend() -> None:
    """Waits for other threads' calls, keeps them from starting more, and closes every device."""
    _lock.acquire()
    for device in _devices.values():
        device.lock.acquire()
    release()


def _prepare_fork() -> None:
    """NVIDIA's driver fails in a child that inherits it, and then in the parent too."""
    _suspend()
    _native.unload_drivers()


def _resume() -> None:
    for device in _devices.values():
        device.lock.release()
    _lock.release()


def _exit() -> None:
    """Keeps daemon threads out of the driver, which the exit is about to unload."""
    global _exiting_thread
    _suspend()
    _exiting_thread = threading.get_ident()
    _resume()


def _check_exit() -> None:
    """Ends a daemon thread quietly. Left waiting, it would hang an exit handler that joins it."""
    if _exiting_thread not in (None, threading.get_ident()):
        raise SystemExit("vkfx: the interpreter is exiting")


def _start_afresh() -> None:
    global _lock
    _devices.clear()
    _lock = threading.RLock()


atexit.register(_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_prepare_fork, after_in_parent=_resume, after_in_child=_start_afresh)

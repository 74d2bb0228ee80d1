"""Adapts each library's arrays. No library but NumPy is imported: its array proves that it is."""

import sys
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np

from . import _native

DTYPES = ("uint8", "uint16", "float16", "float32")
_NUMPY_NAMES = {np.dtype(name): name for name in DTYPES}
DLPACK_CPU, DLPACK_CUDA = 1, 2
# In DLPack, and in CUDA's driver API.
LEGACY_STREAM = 1
# In DLPack.
NO_SYNCHRONIZATION = -1


class Adapter(ABC):
    """An image or a batch, in the caller's own type."""

    prefers_channels_first: ClassVar[bool] = False

    axes: str | None = None
    """Its layout, if its type has only one."""

    cuda: int | None = None
    """The ordinal of the CUDA device that holds it, if one does."""
    stream: int | None = None
    """The CUDA stream on which its library is working, if that is known."""

    def __init__(self, array: Any) -> None:
        self.array = array

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.array.shape)

    @property
    def dtype(self) -> str:
        # NumPy takes several microseconds to work a name out, and CuPy and JAX use its types.
        return _NUMPY_NAMES.get(self.array.dtype) or str(self.array.dtype.name)

    def lend(self, axes: str, stream: int) -> _native.Array:
        """Its memory, which work on `stream` may use."""
        lent = _native.Array(self.export(stream), axes)
        return _native.Array(self.packed().export(stream), axes) if lent.is_sparse else lent

    @abstractmethod
    def export(self, stream: int) -> object:
        """A DLPack capsule, or an object with the buffer protocol."""

    @abstractmethod
    def packed(self) -> Self:
        """A copy without gaps."""

    @abstractmethod
    def empty(self, shape: tuple[int, ...]) -> "Adapter":
        """A new array for the result."""

    def restore(self, result: Any) -> Any:
        """Gives the array that `empty` made the caller's type."""
        return result

    def beside(self, array: Any) -> Self:
        """Adapts another array of this library and device, without asking for its stream again."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, array=array)
        return other


class NumPy(Adapter):
    def __init__(self, array: Any) -> None:
        self.given_dtype = array.dtype
        if not (array.dtype.isnative and array.flags.aligned):
            array = array.astype(array.dtype.newbyteorder("="))
        super().__init__(array)

    def export(self, stream: int) -> object:
        return self.array

    def packed(self) -> Self:
        self.array = np.ascontiguousarray(self.array)
        return self

    def empty(self, shape: tuple[int, ...]) -> Adapter:
        return NumPy(np.empty(shape, self.array.dtype))

    def restore(self, result: Any) -> Any:
        return result.astype(self.given_dtype, copy=False)


class Pillow(NumPy):
    MODES = ("L", "LA", "RGB", "RGBA", "I;16", "I;16L", "I;16B", "F")

    def __init__(self, image: Any, name: str) -> None:
        # A palette, a single bit or a colour key cannot hold a result.
        if image.mode in ("1", "L", "P", "PA", "RGB"):
            colors = image.palette.mode if image.mode == "P" else image.mode
            has_alpha = colors.endswith("A") or "transparency" in image.info
            mode = ("L" if image.mode in ("1", "L") else "RGB") + "A" * has_alpha
            image = image if mode == image.mode else image.convert(mode)
        if image.mode not in self.MODES:
            modes = ", ".join(self.MODES)
            raise TypeError(f"`{name}` has the mode {image.mode}; convert it to one of {modes}")
        self.info = image.info
        super().__init__(np.asarray(image))
        self.axes = "HWC"[: len(self.shape)]

    def restore(self, result: Any) -> Any:
        image = sys.modules["PIL.Image"].fromarray(super().restore(result))
        image.info.update(self.info)
        return image


class Torch(Adapter):
    prefers_channels_first = True

    def __init__(self, tensor: Any, name: str) -> None:
        self.torch = torch = sys.modules["torch"]
        if tensor.requires_grad and torch.is_grad_enabled():
            raise ValueError(f"`{name}` requires a gradient, and vkfx has none; detach() it")
        if tensor.layout != torch.strided:
            raise TypeError(f"`{name}` is a {tensor.layout} tensor, not a dense one")
        if tensor.is_cuda:
            self.cuda = tensor.get_device()
            self.stream = torch.cuda.current_stream(self.cuda).cuda_stream or LEGACY_STREAM
        elif not tensor.is_cpu:
            raise TypeError(f"`{name}` is on {tensor.device}, not on the CPU or a CUDA device")
        super().__init__(tensor.detach().resolve_neg())

    @property
    def dtype(self) -> str:
        return str(self.array.dtype).removeprefix("torch.")

    def export(self, stream: int) -> object:
        if self.cuda is None:
            return self.array.numpy()
        if stream == self.stream:
            # Unlike `__dlpack__`, this works whichever device is the current one.
            return self.torch.utils.dlpack.to_dlpack(self.array)
        return self.array.__dlpack__(stream=stream)

    def packed(self) -> Self:
        self.array = self.array.contiguous()
        return self

    def empty(self, shape: tuple[int, ...]) -> Adapter:
        like, last = self.array, self.torch.channels_last
        is_last = not like.is_contiguous() and like.is_contiguous(memory_format=last)
        order = last if is_last else None
        result = self.torch.empty(shape, dtype=like.dtype, device=like.device, memory_format=order)
        return self.beside(result)


class CuPy(Adapter):
    def __init__(self, array: Any) -> None:
        self.cupy = sys.modules["cupy"]
        self.cuda = array.device.id
        self.stream = self.cupy.cuda.get_current_stream(self.cuda).ptr or LEGACY_STREAM
        super().__init__(array)

    def export(self, stream: int) -> object:
        with self.array.device:
            is_own = stream == self.stream
            return self.array.__dlpack__(stream=NO_SYNCHRONIZATION if is_own else stream)

    def packed(self) -> Self:
        with self.array.device:
            return type(self)(self.array.copy())

    def empty(self, shape: tuple[int, ...]) -> Adapter:
        with self.array.device:
            return self.beside(self.cupy.empty(shape, self.array.dtype))


class StandardHost(NumPy):
    """An array on the CPU that follows the Python array API standard, as JAX's do."""

    def __init__(self, array: Any) -> None:
        self.namespace, self.device = array.__array_namespace__(), array.device
        super().__init__(np.asarray(array))

    def restore(self, result: Any) -> Any:
        return self.namespace.asarray(result, device=self.device)


class StandardCuda(Adapter):
    """The same on a CUDA device. The standard has no way to ask for the library's stream."""

    def __init__(self, array: Any) -> None:
        self.namespace, self.cuda = array.__array_namespace__(), array.__dlpack_device__()[1]
        super().__init__(array)

    def export(self, stream: int) -> object:
        return self.array.__dlpack__(stream=stream)

    def packed(self) -> Self:
        return type(self)(self.namespace.asarray(self.array, copy=True))

    def empty(self, shape: tuple[int, ...]) -> Adapter:
        like = self.array
        return self.beside(self.namespace.empty(shape, dtype=like.dtype, device=like.device))


def adapt(array: Any, name: str) -> Adapter:
    """Raises `TypeError`, with the argument's `name`, unless vkfx takes the array."""
    adapter = _choose(array, name)
    if adapter.dtype not in DTYPES:
        raise TypeError(f"`{name}` holds {adapter.dtype}; convert it to one of {', '.join(DTYPES)}")
    return adapter


def _choose(array: Any, name: str) -> Adapter:
    def is_a(module: str, kind: str) -> bool:
        return isinstance(array, getattr(sys.modules.get(module), kind, ()))

    if isinstance(array, np.ndarray):
        return NumPy(array)
    if is_a("torch", "Tensor"):
        return Torch(array, name)
    if is_a("cupy", "ndarray"):
        return CuPy(array)
    if is_a("PIL.Image", "Image"):
        return Pillow(array, name)
    if hasattr(array, "__array_namespace__") and hasattr(array, "__dlpack_device__"):
        place = array.__dlpack_device__()[0]
        if place not in (DLPACK_CPU, DLPACK_CUDA):
            raise TypeError(f"`{name}` is on {array.device}, not on the CPU or a CUDA device")
        return StandardHost(array) if place == DLPACK_CPU else StandardCuda(array)
    raise TypeError(
        f"`{name}` is of type {type(array).__name__}; "
        "give an array of NumPy, PyTorch, CuPy or JAX, or a Pillow image"
    )

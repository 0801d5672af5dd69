"""The first NVIDIA card, through its driver alone. Any error of the driver is raised."""

import ctypes
import weakref
from collections.abc import Callable
from functools import cache, cached_property
from importlib import import_module
from typing import Any

from numpy.typing import NDArray

from puzzlec.compiler.errors import CardFault, UsageError

LANES = 32  # threads in a warp
OLDEST = 7, 0  # the compute capability that the kernels are written for


def _called(function: Callable[..., Any], *arguments: object) -> Any:
    """The driver's functions return a status, and then their results."""
    status, *results = function(*arguments)
    if status:
        raise CardFault(f"{function.__name__} gave {status.name}")
    return results[0] if results else None


class Card:
    def __init__(self, cuda: Any) -> None:
        self._cuda = cuda
        _called(cuda.cuInit, 0)
        self._device = _called(cuda.cuDeviceGet, 0)
        self.name: str = _called(cuda.cuDeviceGetName, 96, self._device).split(b"\0")[0].decode()
        self.multiprocessors = self._attribute("MULTIPROCESSOR_COUNT")
        parts = "COMPUTE_CAPABILITY_MAJOR", "COMPUTE_CAPABILITY_MINOR"
        self.capability = tuple(map(self._attribute, parts))

    def _attribute(self, name: str) -> int:
        attribute = getattr(self._cuda.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return int(_called(self._cuda.cuDeviceGetAttribute, attribute, self._device))

    @cached_property
    def _context(self) -> Any:
        return _called(self._cuda.cuDevicePrimaryCtxRetain, self._device)

    def call(self, name: str, *arguments: object) -> Any:
        """From any thread."""
        _called(self._cuda.cuCtxSetCurrent, self._context)
        return _called(getattr(self._cuda, name), *arguments)

    def release(self, name: str, handle: object) -> None:
        """After a fault this fails too, which is no news."""
        self._cuda.cuCtxSetCurrent(self._context)
        getattr(self._cuda, name)(handle)

    @property
    def free_bytes(self) -> int:
        return int(self.call("cuMemGetInfo"))


class Buffer:
    """Memory on the card, which is given back when nothing holds this."""

    def __init__(self, card: Card, size: int) -> None:
        self._card, self.address = card, int(card.call("cuMemAlloc", max(1, size)))
        weakref.finalize(self, card.release, "cuMemFree", self.address).atexit = False

    def write(self, array: NDArray[Any], offset: int = 0) -> None:
        assert array.flags.c_contiguous
        self._card.call("cuMemcpyHtoD", self.address + offset, array.ctypes.data, array.nbytes)

    def read(self, array: NDArray[Any]) -> None:
        """It waits for the launches before it, and raises their faults."""
        self._card.call("cuMemcpyDtoH", array.ctypes.data, self.address, array.nbytes)


class Loaded:
    """A kernel that the driver has compiled from PTX."""

    def __init__(self, card: Card, ptx: str) -> None:
        self._card, module = card, card.call("cuModuleLoadData", ptx.encode() + b"\0")
        weakref.finalize(self, card.release, "cuModuleUnload", module).atexit = False
        self._function = card.call("cuModuleGetFunction", module, b"kernel")

    def launch(self, warps: int, pointers: Buffer, fuel: int) -> None:
        """It returns at once. Each block of threads is one warp."""
        arguments = (pointers.address, fuel), (ctypes.c_uint64, ctypes.c_int64)
        shape = warps, 1, 1, LANES, 1, 1
        self._card.call("cuLaunchKernel", self._function, *shape, 0, 0, arguments, 0)


@cache
def card() -> Card:
    """Raises `UsageError`, which says why there is none. `CUDA_VISIBLE_DEVICES` chooses it."""
    try:
        cuda = import_module("cuda.bindings.driver")
    except ImportError:
        raise UsageError('a GPU needs the extra "gpu"; pip install "puzzlec[gpu]"') from None
    try:
        found = Card(cuda)
    except RuntimeError:  # the bindings look for the driver at their first call
        raise UsageError("there is no GPU to use: NVIDIA's driver is not installed") from None
    except CardFault as fault:
        cure = 'see whether "nvidia-smi" lists a card'
        raise UsageError(f"there is no GPU to use: {fault.args[0]}; {cure}") from None
    if found.capability < OLDEST:
        raise UsageError(f"the GPU, a {found.name}, is too old; it takes one of 2018 or later")
    return found

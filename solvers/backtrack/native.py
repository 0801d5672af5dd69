"""Compiles a described kernel with LLVM, and calls it on numpy arrays without the GIL."""

import ctypes
import threading
from collections.abc import Callable, Hashable
from typing import Any

import llvmlite.binding as llvm
from numpy.typing import NDArray

from puzzlec.solvers.backtrack import cpu
from puzzlec.solvers.backtrack.staging import Kernel

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)
_lock = threading.Lock()
_compiled: dict[Hashable, "Compiled"] = {}


class Compiled:
    def __init__(self, k: Kernel) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        # A narrower path must not borrow wider instructions, or its tests would prove little.
        barred = () if k.vectors == "avx512" else ("avx512", "avx10")
        features = ",".join(
            f"{'-+'[has and not name.startswith(barred)]}{name}"
            for name, has in cpu.features().items()
        )
        target = llvm.Target.from_default_triple()
        machine = target.create_target_machine(llvm.get_host_cpu_name(), features, opt=2, jit=True)
        module = llvm.parse_assembly(str(k.module))
        module.verify()
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_loop_rotate_pass()
        passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
        self._engine = llvm.create_mcjit_compiler(module, machine)
        self._engine.finalize_object()
        self._function = _SIGNATURE(self._engine.get_function_address("kernel"))
        self._arrays = k.arrays

    def bound(self, **arrays: NDArray[Any]) -> Callable[[int], int]:
        """The kernel as a function of its fuel, working on these arrays."""
        used = [arrays[name] for name in self._arrays]
        for (name, dtype), array in zip(self._arrays.items(), used, strict=True):
            if array.dtype != dtype or not array.flags.c_contiguous:
                raise TypeError(f"the kernel needs {name} as a contiguous array of {dtype}")
        pointers = (ctypes.c_void_p * len(used))(*(array.ctypes.data for array in used))

        def step(fuel: int, _keep_alive: object = used) -> int:
            return int(self._function(pointers, fuel))

        return step


def compiled(describe: Callable[..., object], vectors: str, *shape: Hashable) -> Compiled:
    """The kernel that `describe(k, *shape)` describes. Each is compiled once in a process."""
    # Named tuples of different classes can be equal, so the classes are part of the key.
    key = (describe, cpu.vectors(vectors), shape, tuple(map(type, shape)))
    with _lock:
        if key not in _compiled:
            k = Kernel(cpu.vectors(vectors))
            describe(k, *shape)
            _compiled[key] = Compiled(k)
        return _compiled[key]

"""The target for a GPU: the 32 threads of a warp play the vector.

Each thread holds one lane, and a single number is the same in all of them. To pack the lanes that
are kept, the threads vote, and each counts the votes before its own:

    keep    0 1 1 0 1
    place     0 1   2

Threads need not run in step, so they `sync` between one's reading and another's writing.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from puzzlec.compiler.libraries import loading
from puzzlec.solvers.gpu.driver import LANES, OLDEST
from puzzlec.solvers.jit.staging import INT32, INT64, POINTER, Array, Kernel, Value

with loading("llvmlite"):
    import llvmlite.binding as llvm
    from llvmlite import ir

_TRIPLE = "nvptx64-nvidia-cuda"
_GLOBAL = ir.PointerType(addrspace=1)  # the card's main memory
_EVERY_LANE = INT32(-1)


class WarpArray(Array):
    k: "WarpKernel"

    def vector(self, index: Value | int, lanes: int) -> Value:
        """Fewer lanes than a warp's are a row of a table, which each thread loads whole."""
        if lanes == 1:
            return self[index]
        if lanes == LANES:
            own = self.after(index)._at(self.k.lane)
            return Value(self.k, self.k.builder.load(own, typ=self.element))
        kind, size = ir.VectorType(self.element, lanes), min(16, lanes * self.dtype.itemsize)
        return Value(self.k, self.k.builder.load(self._at(index), typ=kind, align=size))

    def fill(self, index: Value, value: Value, lanes: int) -> None:
        self.write(index, value)
        self.k.sync()

    def write(self, index: Value | int, value: Value) -> None:
        self.after(index)[self.k.lane] = value


class WarpKernel(Kernel):
    """Its first argument has a row for each array, with that array's address for each warp."""

    is_warp = True

    def __init__(self) -> None:
        super().__init__("none", ir.VoidType())
        self._function.calling_convention = "ptx_kernel"
        names = "tid.x", "ctaid.x", "nctaid.x", "lanemask.lt"
        registers = [self._call(f"read.ptx.sreg.{name}", INT32) for name in names]
        self.lane, self._warp, self._warps, self._lanes_before = registers

    def _call(self, name: str, result: Any, *operands: Any) -> Value:
        signature = ir.FunctionType(result, [operand.type for operand in operands])
        function = self.declared(f"llvm.nvvm.{name}", signature)
        return Value(self, self.builder.call(function, operands))

    def array(self, name: str, dtype: DTypeLike) -> Array:
        addresses = Array(self, self._function.args[0], np.dtype(np.int64))
        address = addresses[self._warps * len(self.arrays) + self._warp]
        # By way of this space, LLVM learns where the pointer leads.
        pointer = self.builder.addrspacecast(self.builder.inttoptr(address.code, _GLOBAL), POINTER)
        self.arrays[name] = np.dtype(dtype)
        return WarpArray(self, pointer, self.arrays[name])

    def lanes(self, bits: int) -> int:
        return LANES

    def lane_numbers(self, lanes: int, bits: int) -> Value:
        return self.lane

    def sync(self) -> None:
        self._call("bar.warp.sync", ir.VoidType(), _EVERY_LANE)

    def _votes(self, test: Value) -> Value:
        return self._call("vote.ballot.sync", INT32, _EVERY_LANE, test.code)

    def how_many(self, test: Value) -> Value:
        return Value(self, self.cast(self._votes(test).bit_count(), INT64))

    def pack(
        self, arrays: Sequence[Array], index: Value, values: Sequence[Value], keep: Value
    ) -> Value:
        self.sync()
        votes = self._votes(keep)
        place = (votes & self._lanes_before).bit_count()
        with self.when(keep):
            for array, value in zip(arrays, values, strict=False):
                array.after(index)[place] = value
        return Value(self, self.cast(votes.bit_count(), INT64))

    def finish(self, result: Value | int) -> None:
        self.builder.ret_void()

    def alike(self, *values: Value | int) -> list[Any]:
        """The narrowest type wins, as that of a vector's lanes does on the processor."""
        kinds = [value.code.type for value in values if isinstance(value, Value)] or [INT64]
        narrowest = min(kinds, key=lambda kind: getattr(kind, "width", 0))
        return [self.cast(value, narrowest) for value in values]


class Assembly(NamedTuple):
    ptx: str
    arrays: dict[str, np.dtype[Any]]  # in the order of their rows


def assembly_of(describe: Callable[..., object], *shape: Hashable) -> Assembly:
    """The kernel that `describe(k, *shape)` describes, as the text that the driver compiles."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(_TRIPLE).create_target_machine("sm_{}{}".format(*OLDEST))
    k = WarpKernel()
    # Without its layout, LLVM would load 64 bits as two halves.
    k.module.triple, k.module.data_layout = _TRIPLE, str(machine.target_data)
    describe(k, *shape)
    with llvm.create_context() as context, llvm.parse_assembly(str(k.module), context) as module:
        module.verify()
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(2))
        passes.getModulePassManager().run(module, passes)
        return Assembly(machine.emit_assembly(module), k.arrays)

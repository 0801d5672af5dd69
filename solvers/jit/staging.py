"""Lets a kernel be written in Python and run as native code.

A kernel's Python runs once, to *describe* the search. Its numbers are `Value`s, whose operators
emit instructions; `with k.when(...)` and `for i in k.range(...)` emit branches and loops. Plain
Python `if` and `for` run while describing, which is how a kernel is fitted to one puzzle.

    def total(k):
        numbers, result = k.array("numbers", np.int32), k.variable(0)
        for i in k.range(0, 10):
            result.now += numbers[i]
        k.finish(result.now)

    compiled(total, "none").bound(numbers=np.arange(10, dtype=np.int32))(0)  # 45

A single number has 64 bits. A vector holds several *lanes*, and an operator acts on all at once.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from puzzlec.compiler.libraries import loading
from puzzlec.solvers.jit.cpu import WIDTHS

with loading("llvmlite"):
    from llvmlite import ir

BIT, INT32, INT64, POINTER = ir.IntType(1), ir.IntType(32), ir.IntType(64), ir.PointerType()
Operator = Callable[["Value", "Value | int"], "Value"]


def _arithmetic(instruction: str, *, swapped: bool = False) -> Operator:
    def operate(self: "Value", other: "Value | int") -> "Value":
        operands = self.k.alike(other, self) if swapped else self.k.alike(self, other)
        return Value(self.k, getattr(self.k.builder, instruction)(*operands))

    return operate


def _comparison(sign: str) -> Operator:
    def compare(self: "Value", other: "Value | int") -> "Value":
        return Value(self.k, self.k.builder.icmp_signed(sign, *self.k.alike(self, other)))

    return compare


class Value:
    """A number, a truth value, or a vector of either, known only when the kernel runs."""

    def __init__(self, k: "Kernel", code: Any) -> None:
        self.k, self.code = k, code

    __add__ = __radd__ = _arithmetic("add")
    __mul__ = __rmul__ = _arithmetic("mul")
    __and__ = __rand__ = _arithmetic("and_")
    __or__ = __ror__ = _arithmetic("or_")
    __sub__, __rsub__ = _arithmetic("sub"), _arithmetic("sub", swapped=True)
    __lshift__, __rlshift__ = _arithmetic("shl"), _arithmetic("shl", swapped=True)
    __xor__, __rshift__, __mod__ = _arithmetic("xor"), _arithmetic("lshr"), _arithmetic("urem")
    __floordiv__ = _arithmetic("udiv")
    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("<", "<=", ">", ">="))
    __eq__, __ne__ = _comparison("=="), _comparison("!=")  # type: ignore[assignment]

    def __invert__(self) -> "Value":
        return self ^ -1

    def __neg__(self) -> "Value":
        return 0 - self

    def __bool__(self) -> NoReturn:
        raise TypeError("this is not known until the kernel runs; use k.when or k.choose")

    @property
    def lanes(self) -> int:
        """0 for a single number."""
        return self.code.type.count if isinstance(self.code.type, ir.VectorType) else 0

    def lowest_bit(self) -> "Value":
        return self & -self

    def trailing_zeros(self) -> "Value":
        return self.k.intrinsic("cttz", self.code, BIT(0))

    def rotated(self, right: "Value | int") -> "Value":
        return self.k.intrinsic("fshr", self.code, *self.k.alike(self, right))

    def split(self) -> list["Value"]:
        """The lanes of a vector."""
        lanes = (self.k.builder.extract_element(self.code, INT32(n)) for n in range(self.lanes))
        return [Value(self.k, lane) for lane in lanes] or [self]

    def bit_count(self) -> "Value":
        return self.k.intrinsic("ctpop", self.code)

    def across(self, operation: str) -> "Value":
        """The lanes as one number, by "add" or "smax"."""
        if not self.lanes:
            return self
        kind = self.code.type
        name = f"llvm.vector.reduce.{operation}.v{kind.count}{kind.element}"
        function = self.k.declared(name, ir.FunctionType(kind.element, [kind]))
        return Value(self.k, self.k.builder.call(function, [self.code]))

    def as_bits(self) -> "Value":
        """A truth value as 0 or 1; a vector of them as one bit a lane."""
        packed = self.k.builder.bitcast(self.code, ir.IntType(self.lanes or 1))
        return Value(self.k, self.k.builder.zext(packed, INT64))


class Variable:
    """A place for a value that changes."""

    def __init__(self, k: "Kernel", start: Value | int) -> None:
        self.k, self.type = k, start.code.type if isinstance(start, Value) else INT64
        with k.builder.goto_entry_block():
            self.slot = k.builder.alloca(self.type)
        self.now = start

    @property
    def now(self) -> Value:
        return Value(self.k, self.k.builder.load(self.slot, typ=self.type))

    @now.setter
    def now(self, value: Value | int) -> None:
        self.k.builder.store(self.k.cast(value, self.type), self.slot)


class Array:
    """A buffer that the caller owns. A vector of indexes reads one element for each lane."""

    def __init__(self, k: "Kernel", pointer: Any, dtype: np.dtype[Any]) -> None:
        self.k, self.pointer, self.dtype = k, pointer, dtype
        self.element = ir.IntType(8 * dtype.itemsize)

    def _at(self, index: Value | int) -> Any:
        offset = self.k.cast(index, INT64)
        return self.k.builder.gep(self.pointer, [offset], source_etype=self.element)

    def after(self, offset: Value | int) -> "Array":
        return type(self)(self.k, self._at(offset), self.dtype)

    def __getitem__(self, index: Value | int) -> Value:
        builder = self.k.builder
        if isinstance(index, Value) and index.lanes:
            return self._gathered(index)
        widen = builder.sext if self.dtype.kind == "i" else builder.zext
        return Value(self.k, widen(builder.load(self._at(index), typ=self.element), INT64))

    def _gathered(self, index: Value) -> Value:
        """One element for each lane, of 64 bits. Only AVX-512's own instruction is worth using."""
        if self.k.vectors != "avx512":
            gathered = ir.Constant(index.code.type, None)
            for lane, one in enumerate(index.split()):
                gathered = self.k.builder.insert_element(gathered, self[one].code, INT32(lane))
            return Value(self.k, gathered)
        nothing, every = ir.Constant(index.code.type, None), ir.VectorType(BIT, 8)([1] * 8)
        operands = nothing, self.pointer, index.code, every, INT32(8)
        return self.k.intrinsic("x86.avx512.mask.gather.qpq.512", *operands)

    def __setitem__(self, index: Value | int, value: Value | int) -> None:
        self.k.builder.store(self.k.cast(value, self.element), self._at(index))

    def prefetch(self, index: Value) -> None:
        """Have the element brought into the cache, to be written soon."""
        signature = ir.FunctionType(ir.VoidType(), [POINTER, INT32, INT32, INT32])
        function = self.k.declared("llvm.prefetch.p0", signature)
        self.k.builder.call(function, [self._at(index), INT32(1), INT32(3), INT32(1)])

    def vector(self, index: Value | int, lanes: int) -> Value:
        """Consecutive elements, one a lane. One lane is a single number."""
        if lanes == 1:
            return self[index]
        kind = ir.VectorType(self.element, lanes)
        return Value(self.k, self.k.builder.load(self._at(index), typ=kind, align=1))

    def fill(self, index: Value, value: Value, lanes: int) -> None:
        filled = self.k.cast(value, ir.VectorType(self.element, lanes))
        self.k.builder.store(filled, self._at(index), align=1)

    def write(self, index: Value | int, value: Value) -> None:
        """Every lane, one after another."""
        code = value.code if value.lanes else self.k.cast(value, self.element)
        self.k.builder.store(code, self._at(index), align=1)


class Kernel:
    """The function being described: `kernel(fuel)`, on the arrays that it asks for by name."""

    is_warp = False  # whether each lane is a thread, as on a GPU (`gpu/warps.py`)

    def __init__(self, vectors: str, result: Any = INT64) -> None:
        self.vectors = vectors
        self.module = ir.Module()
        signature = ir.FunctionType(result, [POINTER, INT64])
        self._function = ir.Function(self.module, signature, "kernel")
        self.builder = ir.IRBuilder(self._function.append_basic_block())
        self.fuel = Value(self, self._function.args[1])
        self.arrays: dict[str, np.dtype[Any]] = {}

    def array(self, name: str, dtype: DTypeLike) -> Array:
        pointers = self._function.args[0]
        slot = self.builder.gep(pointers, [INT64(len(self.arrays))], source_etype=POINTER)
        assert name not in self.arrays
        self.arrays[name] = np.dtype(dtype)
        return Array(self, self.builder.load(slot, typ=POINTER), self.arrays[name])

    def variable(self, start: Value | int) -> Variable:
        return Variable(self, start)

    def lanes(self, bits: int) -> int:
        return WIDTHS[self.vectors] // bits or 1

    def lane_numbers(self, lanes: int, bits: int) -> Value:
        kind = ir.VectorType(ir.IntType(bits), lanes)
        return Value(self, kind(list(range(lanes))) if lanes > 1 else INT64(0))

    def how_many(self, test: Value) -> Value:
        """The number of lanes in which it holds."""
        return test.as_bits().bit_count() if test.lanes else test.as_bits()

    def pack(
        self, arrays: Sequence[Array], index: Value, values: Sequence[Value], keep: Value
    ) -> Value:
        """Write each value's kept lanes, one after another, and return their number.

        What follows them, for one vector, is lost.
        """
        for array, value in zip(arrays, values, strict=False):
            array.write(index, Value(self, self._compressed(value, keep)) if value.lanes else value)
        return self.how_many(keep)

    def sync(self) -> None:
        """Let every lane see what the others have written. A vector's always do."""

    def choose(self, test: Value, yes: Value | int, no: Value | int) -> Value:
        """`yes if test else no`, without a branch."""
        return Value(self, self.builder.select(test.code, *self.alike(yes, no)))

    @contextmanager
    def when(self, test: Value) -> Iterator[None]:
        with self.builder.if_then(test.code):
            yield

    @contextmanager
    def either(self, test: Value) -> Iterator[tuple[Any, Any]]:
        """Two blocks: one for when the test holds, and one for when it does not."""
        with self.builder.if_else(test.code) as blocks:
            yield blocks

    @contextmanager
    def loop(self, test: Callable[[], Value] | None = None) -> Iterator["Loop"]:
        """Repeat the block while `test()` holds."""
        loop = Loop(self.builder, *(self._function.append_basic_block() for _ in range(2)))
        loop.again()
        self.builder.position_at_end(loop.head)
        if test is not None:
            with self.when(~test()):
                loop.leave()
        yield loop
        if not self.builder.block.is_terminated:
            loop.again()
        self.builder.position_at_end(loop.tail)

    def range(self, start: Value | int, stop: Value | int, step: int = 1) -> Iterator[Value]:
        index = self.variable(start)
        with self.loop(lambda: index.now < stop):
            current = index.now
            yield current
            index.now = current + step

    def ones(self, word: Value) -> Iterator[Value]:
        """A loop over the places of a word's ones, from the lowest."""
        rest = self.variable(word)
        with self.loop(lambda: rest.now != 0):
            yield rest.now.trailing_zeros()
            rest.now &= rest.now - 1

    def finish(self, result: Value | int) -> None:
        self.builder.ret(self.cast(result, INT64))

    def cast(self, value: Value | int, kind: Any) -> Any:
        """The code of a value as a type. A single number fills every lane of a vector."""
        if isinstance(value, Value) and value.code.type == kind:
            return value.code
        if isinstance(kind, ir.VectorType):
            one = self.cast(value, kind.element)
            first = self.builder.insert_element(ir.Constant(kind, None), one, INT32(0))
            zeros = ir.Constant(ir.VectorType(INT32, kind.count), None)
            return self.builder.shuffle_vector(first, first, zeros)
        if not isinstance(value, Value):
            return kind(int(value) & (1 << kind.width) - 1)
        resize = self.builder.trunc if value.code.type.width > kind.width else self.builder.zext
        return resize(value.code, kind)

    def alike(self, *values: Value | int) -> list[Any]:
        known = sorted((v for v in values if isinstance(v, Value)), key=lambda v: -v.lanes)
        return [self.cast(value, known[0].code.type if known else INT64) for value in values]

    def intrinsic(self, name: str, *operands: Any) -> Value:
        """One of LLVM's own functions, whose result has the type of its first operand."""
        kind = operands[0].type
        if not name.startswith("x86"):
            is_vector = isinstance(kind, ir.VectorType)
            name += f".v{kind.count}{kind.element}" if is_vector else f".{kind}"
        signature = ir.FunctionType(kind, [operand.type for operand in operands])
        return Value(self, self.builder.call(self.declared(f"llvm.{name}", signature), operands))

    def declared(self, name: str, signature: Any) -> Any:
        return self.module.globals.get(name) or ir.Function(self.module, signature, name)

    def _compressed(self, value: Value, keep: Value) -> Any:
        """The code of a vector whose kept lanes have moved to the front."""
        kind = value.code.type
        if self.vectors == "avx512":
            # Passing the value through spares AMD's processors a false dependency.
            operands = value.code, keep.code, value.code
            return self.intrinsic("experimental.vector.compress", *operands).code
        words = ir.VectorType(INT32, 8)
        order = self._shuffles(value.lanes).vector(keep.as_bits() * 8, 8)
        as_words = self.builder.bitcast(value.code, words)
        moved = self.intrinsic("x86.avx2.permd", as_words, order.code)
        return self.builder.bitcast(moved.code, kind)

    def _shuffles(self, lanes: int) -> Array:
        """AVX2 has no instruction to compress, so it looks up a shuffle for each set of lanes."""
        name = f"shuffles{lanes}"
        if name not in self.module.globals:
            kept = np.arange(1 << lanes)[:, None] >> np.arange(8) * lanes // 8 & 1
            data = bytearray(np.argsort(1 - kept, kind="stable").astype(np.int32).tobytes())
            table = ir.GlobalVariable(self.module, ir.ArrayType(ir.IntType(8), len(data)), name)
            table.initializer, table.global_constant = table.value_type(data), True
            table.linkage, table.align = "private", 32
        pointer = self.builder.bitcast(self.module.globals[name], POINTER)
        return Array(self, pointer, np.dtype(np.int32))


class Loop:
    def __init__(self, builder: Any, head: Any, tail: Any) -> None:
        self.builder, self.head, self.tail = builder, head, tail

    def again(self) -> None:
        self.builder.branch(self.head)

    def leave(self) -> None:
        self.builder.branch(self.tail)

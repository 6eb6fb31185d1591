"""Reading bytes many at a time. LLVM lowers each of these to what the CPU at hand offers."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from ....common.compiling import step

BLOCK = 64  # Bytes that `separators` looks at, and so the padding that a buffer needs.

_BYTE, _WORD = ir.IntType(8), ir.IntType(64)


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any, to: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), to.as_pointer())


def _load_word(typing: Any, array: Any, at: Any) -> Any:
    """The eight bytes from `array[at]`, aligned or not."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments, _WORD), align=1)

    return types.uint64(array, types.int64), generate


def _store_word(typing: Any, array: Any, at: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _pointer(context, builder, signature, arguments, _WORD), 1)
        return context.get_dummy_value()

    return types.void(array, types.int64, types.uint64), generate


def _separators(typing: Any, array: Any, at: Any) -> Any:
    """One bit for each tab or line feed in the block from `array[at]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(_BYTE, BLOCK)
        block = builder.load(_pointer(context, builder, signature, arguments, vector), align=1)
        tabs, feeds = (builder.icmp_unsigned("==", block, vector([c] * BLOCK)) for c in b"\t\n")
        return builder.bitcast(builder.or_(tabs, feeds), _WORD)

    return types.uint64(array, types.int64), generate


def _lowest_bit(typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.uint64), generate


def _prefetch(typing: Any, array: Any, at: Any) -> Any:
    """Start fetching `array[at]` into the cache. Any `at` is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, number = _pointer(context, builder, signature, arguments, _BYTE), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, number(0), number(3), number(1)])
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


prefetch: Any = intrinsic(_prefetch)
load_word: Any = intrinsic(_load_word)
store_word: Any = intrinsic(_store_word)
separators: Any = intrinsic(_separators)
lowest_bit: Any = intrinsic(_lowest_bit)


@step
def copy(
    target: NDArray[np.uint8], at: int, source: NDArray[np.uint8], start: int, length: int
) -> None:
    """Copies whole words, so up to seven bytes too many."""
    offset = 0
    while offset < length:
        store_word(target, at + offset, load_word(source, start + offset))
        offset += 8


@step
def equal(
    one: NDArray[np.uint8], at: int, other: NDArray[np.uint8], start: int, length: int
) -> bool:
    """Whether two runs of at least eight bytes are the same."""
    offset, last = 0, length - 8
    while offset < last:
        if load_word(one, at + offset) != load_word(other, start + offset):
            return False
        offset += 8
    return load_word(one, at + last) == load_word(other, start + last)

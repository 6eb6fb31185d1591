"""Reading bytes many at a time. LLVM lowers each of these to what the CPU at hand offers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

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


load_word: Any = intrinsic(_load_word)
store_word: Any = intrinsic(_store_word)
separators: Any = intrinsic(_separators)
lowest_bit: Any = intrinsic(_lowest_bit)

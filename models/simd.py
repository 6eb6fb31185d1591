"""Short vectors for numba, with one lane for each candidate genome of a node.

numba does not vectorise the split search by itself. These are LLVM's generic vectors, which it
turns into whatever instructions the CPU has. An array of vectors has the dtype `lanes_dtype`
gives, so the width is known when a kernel is compiled.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.cgutils import get_or_insert_function, pack_array, voidptr_t
from numba.core.datamodel.models import PrimitiveModel
from numba.extending import intrinsic, overload, register_model

INT16, INT32, INT64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)

# A vector is held in parts of up to this many lanes: LLVM makes slow code for a width such as 48.
PART = 16


def lanes_dtype(element: Any, width: int) -> np.dtype:
    """The dtype of an array whose items are vectors. `array["lanes"]` is its 2-D view."""
    return np.dtype([("lanes", element, width)], align=True)


def new_vectors(size: int, element: Any, width: int) -> np.ndarray:
    """An array of vectors of zeros that starts on a cache line."""
    dtype = lanes_dtype(element, width)
    memory = np.zeros(size * dtype.itemsize + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size * dtype.itemsize].view(dtype)


class Lanes(types.Type):
    def __init__(self, element: Any, width: int) -> None:
        self.element, self.width = element, width
        super().__init__(f"Lanes({element}, {width})")


@register_model(Lanes)
class LanesModel(PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        size = min(PART, lanes.width)
        part = ir.VectorType(manager.lookup(lanes.element).get_value_type(), size)
        super().__init__(manager, lanes, ir.ArrayType(part, lanes.width // size))


def _intrinsic(definition: Callable[..., Any]) -> Any:
    """Callers omit the typing context, which a type checker cannot know."""
    return intrinsic(definition)


def _item_type(array: Any) -> Lanes:
    field = array.dtype.typeof("lanes")
    return Lanes(field.dtype, field.shape[0])


def _item_pointer(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    item = builder.gep(context.make_array(array_type)(context, builder, array).data, [index])
    return builder.bitcast(item, context.get_value_type(_item_type(array_type)).as_pointer())


def _parts(builder: Any, vector: Any) -> list[Any]:
    return [builder.extract_value(vector, i) for i in range(vector.type.count)]


def _repeat(builder: Any, value: Any, size: int = PART) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, size)(None), value, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, size)(None))


@_intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """The vector `array[index]`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_item_pointer(context, builder, array, *args), align=1)

    return _item_type(array)(array, types.intp), build


@_intrinsic
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    """Set `array[index]` to a vector."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _item_pointer(context, builder, array, *args[:2]), align=1)

    return types.none(array, types.intp, _item_type(array)), build


@_intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Ask the CPU to fetch `array[index]` into its cache. Any index is harmless."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        item = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        kind = ir.FunctionType(ir.VoidType(), [voidptr_t, INT32, INT32, INT32])
        function = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, into_all_caches, as_data = INT32(0), INT32(3), INT32(1)
        address = builder.bitcast(item, voidptr_t)
        builder.call(function, [address, for_reading, into_all_caches, as_data])

    return types.none(array, types.intp), build


@_intrinsic
def spread(typing: Any, array: Any, bits: Any, value: Any) -> Any:
    """A vector fit for `array`: `value` in the lanes whose bit is set, 0 in the others."""
    lanes = _item_type(array)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = _repeat(builder, context.cast(builder, args[2], value, lanes.element))
        own_bits = ir.VectorType(INT16, PART)([1 << lane for lane in range(PART)])
        parts = []
        for first in range(0, lanes.width, PART):
            part_bits = _repeat(builder, builder.trunc(builder.lshr(args[1], INT64(first)), INT16))
            chosen = builder.icmp_unsigned("==", builder.and_(part_bits, own_bits), own_bits)
            parts.append(builder.select(chosen, values, values.type(None)))
        return pack_array(builder, parts)

    return lanes(array, types.uint64, value), build


@_intrinsic
def as_floats(typing: Any, vector: Any) -> Any:
    """A vector of counts as float32."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convert = builder.sitofp if vector.element.signed else builder.uitofp
        floats = ir.VectorType(ir.FloatType(), PART)
        return pack_array(builder, [convert(part, floats) for part in _parts(builder, args[0])])

    return Lanes(types.float32, vector.width)(vector), build


@_intrinsic
def minimum(typing: Any, left: Any, right: Any) -> Any:
    """The lower float of each lane. LLVM turns a plain comparison into a slow, masked store."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        part, name = args[0].type.element, f"llvm.minnum.v{PART}f{left.element.bitwidth}"
        function = get_or_insert_function(builder.module, ir.FunctionType(part, [part] * 2), name)
        pairs = zip(_parts(builder, args[0]), _parts(builder, args[1]), strict=True)
        return pack_array(builder, [builder.call(function, pair) for pair in pairs])

    return left(left, right), build


def _define(symbol: Any, instruction: str) -> None:
    """Let `vector ∘ vector` and `vector ∘ number` work lane by lane."""

    @_intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            lefts = _parts(builder, args[0])
            if right == left:
                rights = _parts(builder, args[1])
            else:
                number = context.cast(builder, args[1], right, left.element)
                rights = [_repeat(builder, number, lefts[0].type.count)] * len(lefts)
            emit = getattr(builder, "f" * (left.element == types.float32) + instruction)
            return pack_array(builder, list(map(emit, lefts, rights, strict=True)))

        return left(left, right), build

    @overload(symbol, jit_options={"forceinline": True})
    def choose(left, right):  # noqa: ANN001, ANN202 (numba wants the lambda's own signature)
        return (lambda left, right: apply(left, right)) if isinstance(left, Lanes) else None


_define(operator.add, "add")
_define(operator.sub, "sub")
_define(operator.mul, "mul")
_define(operator.and_, "and_")
_define(operator.xor, "xor")
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")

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
from numba.core.datamodel.models import PrimitiveModel
from numba.extending import intrinsic, overload, register_model

INT16, INT32, INT64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)


def lanes_dtype(element: Any, width: int) -> np.dtype:
    """The dtype of an array whose items are vectors. `array["lanes"]` is its 2-D view."""
    return np.dtype([("lanes", element, width)], align=True)


class Lanes(types.Type):
    def __init__(self, element: Any, width: int) -> None:
        self.element, self.width = element, width
        super().__init__(f"Lanes({element}, {width})")


@register_model(Lanes)
class LanesModel(PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.element).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


def _intrinsic(definition: Callable[..., Any]) -> Any:
    """Callers omit the typing context, which a type checker cannot know."""
    return intrinsic(definition)


def _item_type(array: Any) -> Lanes:
    field = array.dtype.typeof("lanes")
    return Lanes(field.dtype, field.shape[0])


def _item_pointer(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    item = builder.gep(context.make_array(array_type)(context, builder, array).data, [index])
    return builder.bitcast(item, context.get_value_type(_item_type(array_type)).as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(INT32, len(places))(places))


def _repeat(context: Any, builder: Any, value: Any, value_type: Any, lanes: Lanes) -> Any:
    vector = context.get_value_type(lanes)
    element = context.cast(builder, value, value_type, lanes.element)
    first = builder.insert_element(vector(None), element, INT32(0))
    return _shuffle(builder, first, first, [0] * lanes.width)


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
def spread(typing: Any, array: Any, bits: Any, value: Any) -> Any:
    """A vector fit for `array`: `value` in the lanes whose bit is set, 0 in the others."""
    lanes = _item_type(array)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # A cast of 48 bits to 48 booleans would be shorter, but LLVM miscompiles it on x86.
        places, words = range(lanes.width), ir.VectorType(INT16, lanes.width)
        quarters = builder.bitcast(args[1], ir.VectorType(INT16, 4))
        own_quarter = _shuffle(builder, quarters, quarters, [lane // 16 for lane in places])
        own_bit = builder.and_(own_quarter, words([1 << lane % 16 for lane in places]))
        chosen = builder.icmp_unsigned("!=", own_bit, words(None))
        values = _repeat(context, builder, args[2], value, lanes)
        return builder.select(chosen, values, values.type(None))

    return lanes(array, types.uint64, value), build


@_intrinsic
def gather_bits(typing: Any, packed: Any, row: Any, offsets: Any, masks: Any) -> Any:
    """An integer whose bit i says whether `packed[row, offsets[i]] & masks[0][i]` is not 0."""
    lanes = _item_type(masks)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        matrix = context.make_array(packed)(context, builder, args[0])
        places = context.make_array(offsets)(context, builder, args[2]).data
        row_start = builder.mul(args[1], builder.extract_value(matrix.strides, 0))
        row_bytes = builder.gep(matrix.data, [row_start])
        found = zeros = context.get_value_type(lanes)(None)
        for lane in map(INT32, range(lanes.width)):
            byte = builder.gep(row_bytes, [builder.load(builder.gep(places, [lane]))])
            found = builder.insert_element(found, builder.load(byte), lane)
        wanted = builder.load(_item_pointer(context, builder, masks, args[3], INT32(0)), align=1)
        padding = [min(lane, lanes.width) for lane in range(64)]
        padded = _shuffle(builder, builder.and_(found, wanted), zeros, padding)
        return builder.bitcast(builder.icmp_unsigned("!=", padded, padded.type(None)), INT64)

    return types.uint64(packed, types.intp, offsets, masks), build


@_intrinsic
def as_floats(typing: Any, vector: Any) -> Any:
    """A vector of counts as float32."""
    floats = Lanes(types.float32, vector.width)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convert = builder.sitofp if vector.element.signed else builder.uitofp
        return convert(args[0], context.get_value_type(floats))

    return floats(vector), build


def _define(symbol: Any, on_integers: str, on_floats: str) -> None:
    """Let `vector ∘ vector` and `vector ∘ number` work lane by lane."""

    @_intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            other = args[1] if right == left else _repeat(context, builder, args[1], right, left)
            name = on_floats if left.element == types.float32 else on_integers
            return getattr(builder, name)(args[0], other)

        return left(left, right), build

    @overload(symbol, jit_options={"forceinline": True})
    def choose(left, right):  # noqa: ANN001, ANN202 (numba wants the lambda's own signature)
        return (lambda left, right: apply(left, right)) if isinstance(left, Lanes) else None


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")

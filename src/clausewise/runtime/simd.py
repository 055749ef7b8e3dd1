"""Two machine operations that Numba does not emit by itself, for use inside kernels.

A row of weights is a few dozen floats, too short for the compiler's own vectorised loops.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _blend(_: Any, target: Any, at: Any, keep: Any, source: Any, start: Any, scale: Any) -> Any:
    """`target[at:at+LANES] = keep * target[...] + scale * source[start:start+LANES]`.

    Both arrays are contiguous float32, and positions count from their first element.
    """

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def scaled(array_type: Any, array: Any, index: Any, factor: Any) -> tuple[Any, Any]:
            address = _address(context, builder, array_type, array, index)
            pointer = builder.bitcast(address, vector.as_pointer())
            factors = ir.Constant(vector, None)
            for lane in range(LANES):
                factors = builder.insert_element(factors, factor, ir.IntType(32)(lane))
            return pointer, builder.fmul(builder.load(pointer, align=4), factors)

        pointer, kept = scaled(target, *values[:3])
        _, added = scaled(source, *values[3:])
        builder.store(builder.fadd(kept, added), pointer, align=4)

    signature = types.void(target, types.intp, types.float32, source, types.intp, types.float32)
    return signature, generate


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading the cache line of a contiguous array's element. Any index is harmless."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        word = ir.IntType(32)
        pointer = builder.bitcast(_address(context, builder, array, *values), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [pointer, word(0), word(3), word(1)])

    return types.void(array, types.intp), generate


blend: Any = intrinsic(_blend)
prefetch: Any = intrinsic(_prefetch)

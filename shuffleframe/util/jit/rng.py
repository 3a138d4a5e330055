"""The `rng` of a compiled strategy: SFC64, with four of `random.Random`'s methods.

References
----------
Lemire, "Fast random integer generation in an interval", ACM TOMACS 29 (2019).
"""

# mypy: allow-untyped-decorators, allow-subclassing-any

from typing import Any

from llvmlite import ir
from numba import types, uint64
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    make_attribute_wrapper,
    models,
    overload_method,
    register_jitable,
    register_model,
)

from shuffleframe.util.jit.reference_rng import SMALL, STATE_WORDS

INLINE = {"forceinline": True}


class RngType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="shuffleframe.rng")


@register_model(RngType)
class _RngModel(models.StructModel):
    def __init__(self, manager: Any, rng_type: RngType) -> None:
        super().__init__(manager, rng_type, [("state", types.CPointer(uint64))])


make_attribute_wrapper(RngType, "state", "state")


@intrinsic
def stack_rng(typing_context: Any) -> Any:
    """Make an rng whose state is on the caller's stack, so that LLVM can keep it in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rng = cgutils.create_struct_proxy(signature.return_type)(context, builder)
        words = cgutils.alloca_once(builder, ir.ArrayType(ir.IntType(64), STATE_WORDS))
        rng.state = cgutils.gep_inbounds(builder, words, 0, 0)
        return rng._getvalue()

    return RngType()(), generate


@intrinsic
def _high_word(typing_context: Any, a: Any, b: Any) -> Any:
    """Return the upper half of a 128-bit product."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(argument, wide) for argument in arguments))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return uint64(uint64, uint64), generate


@intrinsic
def _rarely(typing_context: Any, condition: Any) -> Any:
    """Return `condition`, with a hint that keeps its branch out of the hot loop."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bit = ir.IntType(1)
        expect = builder.module.declare_intrinsic(
            "llvm.expect", [bit], ir.FunctionType(bit, [bit, bit])
        )
        return builder.call(expect, [arguments[0], bit(0)])

    return types.boolean(types.boolean), generate


@register_jitable(**INLINE)
def _word(rng: Any) -> Any:
    state = rng.state
    a, b, c, counter = state[0], state[1], state[2], state[3]
    word = a + b + counter
    state[0] = b ^ (b >> uint64(11))
    state[1] = c + (c << uint64(3))
    state[2] = ((c << uint64(24)) | (c >> uint64(40))) + word
    state[3] = counter + uint64(1)
    return word


@register_jitable(**INLINE)
def _quarter(rng: Any) -> Any:
    """Draw sixteen bits, so that one word serves four small draws."""
    state = rng.state
    if state[5] == 0:
        state[4], state[5] = _word(rng), uint64(4)
    quarter = state[4] & uint64(0xFFFF)
    state[4] >>= uint64(16)
    state[5] -= uint64(1)
    return quarter


@register_jitable(**INLINE)
def _below(rng: Any, count: int) -> Any:
    """Draw exactly uniformly from 0 .. count - 1: multiply, and reject words that would bias it."""
    bound = uint64(count)
    if bound - uint64(1) < uint64(SMALL):
        product = _quarter(rng) * bound
        if _rarely(product & uint64(0xFFFF) < bound):
            while product & uint64(0xFFFF) < uint64(0x10000) % bound:
                product = _quarter(rng) * bound
        return types.int64(product >> uint64(16))
    if count <= 0:
        raise ValueError("empty range for randrange()")
    word = _word(rng)
    if _rarely(word * bound < bound):
        while word * bound < (uint64(0) - bound) % bound:
            word = _word(rng)
    return types.int64(_high_word(word, bound))


@overload_method(RngType, "randrange", jit_options=INLINE, strict=False)
def _randrange(rng: Any, start: Any, stop: Any = None) -> Any:
    if stop is None or isinstance(stop, types.Omitted):
        return lambda rng, start, stop=None: _below(rng, start)
    return lambda rng, start, stop=None: start + _below(rng, stop - start)


@overload_method(RngType, "randint", jit_options=INLINE, strict=False)
def _randint(rng: Any, a: Any, b: Any) -> Any:
    return lambda rng, a, b: a + _below(rng, b - a + 1)


@overload_method(RngType, "random", jit_options=INLINE, strict=False)
def _random(rng: Any) -> Any:
    return lambda rng: types.int64(_word(rng) >> uint64(11)) * 2.0**-53


@overload_method(RngType, "getrandbits", jit_options=INLINE, strict=False)
def _getrandbits(rng: Any, k: Any) -> Any:
    def getrandbits(rng: Any, k: int) -> Any:
        if not 0 <= k <= 63:
            raise ValueError("a compiled getrandbits() gives 0 to 63 bits")
        if k <= 16:
            return types.int64(_quarter(rng) >> uint64(16 - k))
        return types.int64(_word(rng) >> uint64(64 - k))

    return getrandbits

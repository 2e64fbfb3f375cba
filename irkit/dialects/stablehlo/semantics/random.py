"""Random numbers. No two implementations need agree on them, so to a strict run they are poison."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo.elementwise import bit_width
from irkit.dialects.stablehlo.families import element
from irkit.dialects.stablehlo.semantics.running import numbers_in, poisoned, runs
from irkit.dialects.stablehlo.semantics.shapes import sizes_in
from irkit.interpret.errors import UndefinedBehavior, Unsupported
from irkit.interpret.tensors.numbers import Array, from_bits
from irkit.interpret.tensors.values import Tensor, from_array, make_room
from irkit.ir.packed import word_code

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine

_HALF, _LOW = np.uint64(32), np.uint64(0xFFFFFFFF)


@runs(hlo.Rng)
def rng(machine: Machine, op: hlo.Rng, a: Tensor, b: Tensor, sizes: Tensor) -> Tensor:
    """Seeded by how much work the run has done, so that it is the same each time."""
    shape = make_room(machine, sizes_in(machine, sizes), a.element)
    generator, low, high = np.random.default_rng(machine.array_work), numbers_in(a), numbers_in(b)
    if op.rng_distribution == "NORMAL":
        found = from_array(np.asarray(low + high * generator.standard_normal(shape)), a.element)
    elif not low < high:
        raise UndefinedBehavior(f"draws from the empty range [{low}, {high})")
    elif low.dtype.kind == "f":
        drawn = low + (float(high) - float(low)) * generator.random(shape)
        rounded = from_array(np.asarray(drawn), a.element).data
        found = Tensor(np.where(rounded < high, rounded, low), a.element)
    else:
        found = from_array(generator.integers(low, high, shape, low.dtype), a.element)
    return poisoned(found, machine.is_strict or a.poison is not None or b.poison is not None)


def _halves(words: Array) -> list[Array]:
    return [(words & _LOW).astype(np.uint32), (words >> _HALF).astype(np.uint32)]


def _threefry(key: list[Array], x: Array, y: Array) -> list[Array]:
    """Threefry-2x32 with 20 rounds."""
    keys = [*key, key[0] ^ key[1] ^ np.uint32(0x1BD11BDA)]
    x, y = x + keys[0], y + keys[1]
    for turn in range(1, 6):
        for by in (13, 15, 26, 6) if turn % 2 else (17, 29, 16, 24):
            x = x + y
            y = (y << by | y >> 32 - by) ^ x
        x, y = x + keys[turn % 3], y + keys[(turn + 1) % 3] + turn
    return [x, y]


def _philox(key: list[Array], *words: Array) -> list[Array]:
    """Philox-4x32 with 10 rounds."""
    (first, second), (a, b, c, d) = key, words
    for _ in range(10):
        a_low, a_high = _halves(a.astype(np.uint64) * np.uint64(0xD2511F53))
        c_low, c_high = _halves(c.astype(np.uint64) * np.uint64(0xCD9E8D57))
        a, b, c, d = c_high ^ b ^ first, c_low, a_high ^ d ^ second, a_low
        first, second = first + np.uint32(0x9E3779B9), second + np.uint32(0xBB67AE85)
    return [a, b, c, d]


def _threefry_words(state: Array, shape: tuple[int, ...], is_wide: bool) -> tuple[Array, int]:
    """XLA takes two narrow words from a counter, as neighbours along one dimension."""
    sizes, axis = list(shape or (1,)), 0
    if not is_wide:
        axis = next((i for i, n in enumerate(sizes) if n % 2 == 0), int(np.argmax(sizes)))
        whole, sizes[axis] = sizes[axis], -(-sizes[axis] // 2)
    counters = state[1:2] + np.arange(count := math.prod(sizes), dtype=np.uint64)
    pair = [x.reshape(sizes) for x in _threefry(_halves(state[:1]), *_halves(counters))]
    if is_wide:
        return np.stack(pair, -1).view(np.uint64), count
    sizes[axis] *= 2
    return np.stack(pair, axis + 1).reshape(sizes).take(range(whole), axis), count


def _philox_words(state: Array, shape: tuple[int, ...], is_wide: bool) -> tuple[Array, int]:
    size = math.prod(shape)
    counters = state[1:2] + np.arange(count := -(-size // (2 if is_wide else 4)), dtype=np.uint64)
    upper = state[2 % len(state)] + (counters < state[1]).astype(np.uint64)
    words = np.stack(_philox(_halves(state[:1]), *_halves(counters), *_halves(upper)), -1).ravel()
    return (words.view(np.uint64) if is_wide else words)[:size], count


@runs(hlo.RngBitGenerator)
def rng_bit_generator(machine: Machine, op: Any, initial: Tensor) -> list[Tensor]:
    """The state is a key and a counter of 64 bits each, and for Philox perhaps 64 more."""
    type, output = element(op.output), op.output.type
    raw = initial.defined(machine, "its state").tobytes()
    is_shaped = isinstance(output, ir.TensorType) and output.is_static
    if len(raw) not in (16, 24) or not is_shaped or isinstance(type, ir.ComplexType):
        raise Unsupported("needs a state of 128 or 192 bits, and a real output of static shape")
    state = np.frombuffer(raw, np.uint64).copy()
    machine.charge_array(output.size, 2)
    generate = _threefry_words if op.rng_algorithm == "THREE_FRY" else _philox_words
    words, count = generate(state, output.shape, bit_width(type) == 64)
    state[1:2] += np.uint64(count)
    if generate is _philox_words and state[1] < count:
        state[2:] += np.uint64(1)
    bits = Tensor(from_bits(words.astype(word_code(type)), type).reshape(output.shape), type)
    after = Tensor(state.view(initial.data.dtype).reshape(initial.shape), initial.element)
    return [poisoned(tensor, machine.is_strict) for tensor in (after, bits)]

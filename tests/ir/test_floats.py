"""Every float format rounds and prints bit for bit as `mlir-opt` does."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import irkit
from irkit.ir.floats import FORMATS
from support import run_tool


def bit_patterns(format, draw):
    """All those of a small format. Of a large one, the edges and a sample."""
    if format.width <= 8:
        return range(1 << format.width)
    edges = [0, 1, format.sign_bit, format.largest, format.infinity, format.nan]
    powers_of_ten = [format.encode(10.0**exponent) for exponent in range(-8, 20)]
    return edges + powers_of_ten + [draw.getrandbits(format.width) for _ in range(60)]


def decimals(format, draw):
    for _ in range(60):
        sign = "-" if format.signed and draw.random() < 0.5 else ""
        yield f"{sign}{draw.random() * 10 ** draw.randint(-9, 9):.{draw.randint(1, 17)}e}"


@pytest.mark.parametrize("name", FORMATS)
def test_prints_what_mlir_prints(name):
    format, draw = FORMATS[name], random.Random(name)
    literals = [*(f"0x{bits:X}" for bits in bit_patterns(format, draw)), *decimals(format, draw)]
    text = "\n".join(f'"user.op"() {{a = {literal} : {name}}} : () -> ()' for literal in literals)
    expected = run_tool("mlir-opt-22", text, "--allow-unregistered-dialect").stdout
    assert str(irkit.parse(text)).splitlines() == expected.strip().splitlines()


@given(st.sampled_from([f for f in FORMATS.values() if f.width <= 64]), st.data())
def test_a_finite_value_encodes_to_its_own_bits(format, data):
    bits = data.draw(st.integers(0, format.largest))
    assert format.encode(format.decode(bits)) == bits


def test_ties_round_to_even():
    format = FORMATS["f8E4M3"]
    assert [format.decode(format.encode(value)) for value in (17.0, 19.0)] == [16.0, 20.0]


@given(st.sampled_from(sorted(FORMATS)), st.lists(st.floats(allow_nan=False), max_size=5))
def test_encoding_many_is_encoding_each(name, values):
    assert FORMATS[name].encode_all(values) == tuple(map(FORMATS[name].encode, values))

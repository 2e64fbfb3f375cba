"""The index dialect against Python's integers: run, folded and lowered."""

import operator

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import irkit

LEAST, MOST = -(2**63), 2**63 - 1
NUMBERS = st.sampled_from([LEAST, LEAST + 1, -(2**31), -7, -2, -1, 1, 2, 7, 2**31, 2**32 + 2, MOST])


def unsigned(function):
    return lambda a, b: function(a % 2**64, b % 2**64)


def remainder(a, b):
    return abs(a) % abs(b) * (-1 if a < 0 else 1)


EXACT = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "divs": lambda a, b: (a - remainder(a, b)) // b,
    "divu": unsigned(operator.floordiv),
    "ceildivs": lambda a, b: -(-a // b),
    "ceildivu": unsigned(lambda a, b: -(-a // b)),
    "floordivs": operator.floordiv,
    "rems": remainder,
    "remu": unsigned(operator.mod),
    "maxs": max,
    "minu": unsigned(min),
    "xor": operator.xor,
}


def function(body, arguments="", type="index"):
    return f"func.func @main({arguments}) -> {type} {{\n{body}\nreturn %r : {type}\n}}"


def of_constants(line, a, b, type="index"):
    return function(f"%a = index.constant {a}\n%b = index.constant {b}\n%r = {line}", type=type)


@pytest.mark.parametrize("name", EXACT)
def test_results_are_exact_at_the_ends_of_the_range(name):
    module = irkit.parse(function(f"%r = index.{name} %a, %b", "%a: index, %b: index"))
    lowered = irkit.apply(module, "convert-to-llvm")
    assert "index." not in str(lowered)

    @seed(1)
    @settings(max_examples=25, deadline=None, database=None)
    @given(NUMBERS, NUMBERS)
    def check(a, b):
        if (a, b) == (LEAST, -1) and name.endswith("divs"):
            with pytest.raises(irkit.Error, match="overflows"):
                irkit.run(module, "main", a, b)
            return
        want = ((EXACT[name](a, b) - LEAST) % 2**64 + LEAST,)
        assert irkit.run(module, "main", a, b).values == want
        assert irkit.run(lowered, "main", a, b).values == want
        folded = irkit.apply(of_constants(f"index.{name} %a, %b", a, b), "canonicalize")
        assert irkit.run(folded).values == want

    check()


@pytest.mark.parametrize(
    ("line", "a", "b", "type", "left"),
    [
        ("index.divu %a, %b", 8, 2, "index", "index.constant 4"),
        ("index.divu %a, %b", 2**32, 2, "index", "index.divu"),
        ("index.divu %a, %b", 8, 0, "index", "index.divu"),
        ("index.shl %a, %b", 1, 40, "index", "index.shl"),
        ("index.cmp slt(%a, %b)", 1, 2, "i1", "index.bool.constant true"),
        ("index.cmp slt(%a, %b)", 1, 2**31, "i1", "index.cmp"),
        ("index.castu %a : index to i64", -1, 0, "i64", "index.castu"),
    ],
)
def test_a_fold_holds_at_32_bits_too(line, a, b, type, left):
    assert left in str(irkit.apply(of_constants(line, a, b, type), "canonicalize"))


def test_constants_are_gathered():
    body = "%c = index.constant 3\n%s = index.add %c, %a\n%r = index.add %s, %c"
    assert "index.add %arg0, %idx6" in str(irkit.apply(function(body, "%a: index"), "canonicalize"))


@pytest.mark.parametrize(("predicate", "stays"), [("eq", False), ("slt", True)])
def test_only_equality_sees_through_a_difference(predicate, stays):
    body = f"%z = index.constant 0\n%d = index.sub %a, %b\n%r = index.cmp {predicate}(%d, %z)"
    text = function(body, "%a: index, %b: index", "i1")
    assert ("index.sub" in str(irkit.apply(text, "canonicalize"))) == stays


def test_the_lowering_takes_a_width():
    text = function("%r = index.sizeof")
    assert irkit.run(text).values == (64,)
    assert "(32 : i32)" in str(irkit.apply(text, "convert-index-to-llvm{index-bitwidth=32}"))

"""Building, flattening and simplifying affine expressions must keep their values."""

import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from irkit.ir import AffineConstant, AffineDim, AffineMap, AffineSymbol
from irkit.ir.affine_expr import AffineBinary, combine
from irkit.ir.affine_flatten import Flattener
from irkit.ir.affine_simplify import evaluate, evaluate_map, simplify_expr, simplify_map

d0, d1, s0, s1 = AffineDim(0), AffineDim(1), AffineSymbol(0), AffineSymbol(1)

constants = st.integers(-8, 8).map(AffineConstant)
divisors = st.sampled_from([s0, s1, *map(AffineConstant, [1, 2, 3, 4, 6, 8])])
trees = st.recursive(
    st.sampled_from([d0, d1, s0, s1]) | constants,
    lambda tree: st.one_of(
        st.builds(AffineBinary, st.just("+"), tree, tree),
        st.builds(AffineBinary, st.just("*"), tree, constants | divisors),
        st.builds(AffineBinary, st.sampled_from(["mod", "floordiv", "ceildiv"]), tree, divisors),
    ),
    max_leaves=8,
)
dims = st.tuples(st.integers(-50, 50), st.integers(-50, 50))
symbols = st.tuples(st.integers(1, 9), st.integers(1, 9))  # they serve as divisors


def through_operators(tree):
    if not isinstance(tree, AffineBinary):
        return tree
    return combine(tree.operator, through_operators(tree.lhs), through_operators(tree.rhs))


@given(trees, dims, symbols)
def test_operators_and_simplification_keep_the_value(tree, dims, symbols):
    built, expected = through_operators(tree), evaluate(tree, dims, symbols)
    assert evaluate(built, dims, symbols) == expected
    assert evaluate(simplify_expr(built, 2, 2), dims, symbols) == expected


@given(trees, dims, symbols)
def test_forms_and_their_locals_keep_the_value(tree, dims, symbols):
    def value(form):
        values = [evaluate(term, dims, symbols) for term in form.terms]
        return form.constant + sum(map(operator.mul, values, form.terms.values()))

    flattener = Flattener()
    assert value(flattener.flatten(through_operators(tree))) == evaluate(tree, dims, symbols)
    for term, (_, dividend, divisor) in flattener.locals.items():
        assert dividend is None or value(dividend) // divisor == evaluate(term, dims, symbols)


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (d1 + s0 + d0 - d1 + d0, "d0 * 2 + s0"),
        ((d0 * 4 + d1 * 2).ceildiv(6), "(d0 * 2 + d1) ceildiv 3"),
        (d0 % 4 + d0 // 4 * 4, "d0"),
        ((d0 * s0 + s0) // s0, "d0 + 1"),
        ((d0 * s0 // s1) // s0, "d0 floordiv s1"),
        ((d0 - d0 % s0) % s0, "0"),
        (s1 + d1 * s0 + d0 * s0 + d0, "d0 + d0 * s0 + d1 * s0 + s1"),
        ((d0 + d1 + d0) // 0, "(d0 + d1 + d0) floordiv 0"),
    ],
    ids=str,
)
def test_simplest_form(expr, expected):
    assert simplify_expr(expr, 2, 2).spell() == expected


@pytest.mark.parametrize(
    "expr", [(d0 * s0 // 2 + d1 * s0 // 2) // s0, (d0 - d0 % s0) // s0, (d0 * s0 // 2 * 3) // s0]
)
def test_symbols_do_not_cancel_through_rounding(expr):
    assert evaluate(simplify_expr(expr, 2, 2), [7, 5], [4]) == evaluate(expr, [7, 5], [4])


def test_maps():
    map = AffineMap(1, 1, (d0 + s0 - d0, d0 % 4, d0 // 4, d0.ceildiv(4)))
    assert simplify_map(map).results[0] is s0
    assert evaluate_map(map, [-7, 9]) == [9, 1, -2, -1]


def test_nested_remainders_do_not_blow_up():
    expr = d0
    for modulus in range(99, 59, -1):
        expr = (expr + d1) % modulus
    assert len(simplify_expr(expr, 2, 0).spell()) < 100 * len(expr.spell())

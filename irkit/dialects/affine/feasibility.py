"""Decides, as far as is cheap, whether linear constraints have a solution in integers."""

from __future__ import annotations

import math
from collections import Counter
from typing import TYPE_CHECKING

from irkit.ir.affine_flatten import LinearForm

if TYPE_CHECKING:
    from collections.abc import Iterable

    from irkit import ir

_MAX_ROWS = 500
"""Eliminating a variable can square the number of inequalities."""


def may_be_feasible(zeros: Iterable[LinearForm], nonnegatives: Iterable[LinearForm]) -> bool:
    """False only if no integers make all of `zeros` 0 and none of `nonnegatives` negative."""
    rows = _solve_equalities(list(zeros), list(nonnegatives))
    while rows:
        if any(not row.terms and row.constant < 0 for row in rows):
            return False
        if not (rows := _tighten(rows)) or len(rows) > _MAX_ROWS:
            break
        rows = _eliminate_variable(rows)
    return rows is not None


def _solve_equalities(zeros: list[LinearForm], rows: list[LinearForm]) -> list[LinearForm] | None:
    """The inequalities, over the variables that the equalities leave free. None if they clash."""
    while zeros:
        zero = zeros.pop()
        if not zero.terms:
            if zero.constant:
                return None
            continue
        if zero.constant % (common := math.gcd(*zero.terms.values())):
            return None
        zero = zero.in_lowest_terms(common)[0]
        variable, factor = min(zero.terms.items(), key=lambda term: abs(term[1]))
        if abs(factor) == 1:
            shift = zero.times(factor)
        else:  # a step of Euclid's algorithm, as a change of variable
            quotients = {
                term: n // factor for term, n in zero.terms.items() if term is not variable
            }
            shift = LinearForm(quotients)
            zeros.append(zero)
        zeros, rows = _shifted(zeros, variable, shift), _shifted(rows, variable, shift)
    return rows


def _shifted(rows: list[LinearForm], variable: ir.AffineExpr, by: LinearForm) -> list[LinearForm]:
    """With `variable - by` for the variable."""
    return [row.plus(by, -row.terms[variable]) if variable in row.terms else row for row in rows]


def _tighten(rows: list[LinearForm]) -> list[LinearForm]:
    """2x - 1 >= 0 -> x - 1 >= 0. Of parallel rows, only the strictest stays."""
    strictest: dict[frozenset[tuple[ir.AffineExpr, int]], LinearForm] = {}
    for terms, constant in rows:
        if common := math.gcd(*terms.values()):
            row = LinearForm({term: n // common for term, n in terms.items()}, constant // common)
            key = frozenset(row.terms.items())
            if key not in strictest or row.constant < strictest[key].constant:
                strictest[key] = row
    return list(strictest.values())


def _eliminate_variable(rows: list[LinearForm]) -> list[LinearForm]:
    """Fourier and Motzkin's step: each lower bound of a variable is below each upper bound."""
    bounds = Counter((term, n > 0) for row in rows for term, n in row.terms.items())
    variable, _ = min(bounds, key=lambda bound: bounds[bound[0], True] * bounds[bound[0], False])
    lowers = [row for row in rows if row.terms.get(variable, 0) > 0]
    uppers = [row for row in rows if row.terms.get(variable, 0) < 0]
    return [row for row in rows if variable not in row.terms] + [
        lower.times(-upper.terms[variable]).plus(upper, lower.terms[variable])
        for lower in lowers
        for upper in uppers
    ]

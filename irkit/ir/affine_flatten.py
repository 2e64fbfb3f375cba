"""Affine expressions as sums of terms, with each division named as a variable of its own."""

from __future__ import annotations

import math
from typing import NamedTuple

from irkit.ir.affine_expr import (
    AffineBinary,
    AffineConstant,
    AffineExpr,
    AffineSymbol,
    combine,
    constant_value,
)


class LinearForm(NamedTuple):
    """`constant` plus each term times its coefficient, which is never 0.

    A term is a dimension, a symbol, or one of the `locals` of the flattener that made the form.
    """

    terms: dict[AffineExpr, int]
    constant: int = 0

    def plus(self, other: LinearForm, factor: int = 1) -> LinearForm:
        terms = dict(self.terms)
        for term, coefficient in other.terms.items():
            terms[term] = terms.get(term, 0) + factor * coefficient
            if not terms[term]:
                del terms[term]
        return LinearForm(terms, self.constant + factor * other.constant)

    def times(self, factor: int) -> LinearForm:
        return LinearForm({}).plus(self, factor)

    def in_lowest_terms(self, divisor: int) -> tuple[LinearForm, int]:
        """The fraction `self / divisor`, with the common factor cancelled."""
        common = math.gcd(divisor, self.constant, *self.terms.values())
        terms = {term: coefficient // common for term, coefficient in self.terms.items()}
        return LinearForm(terms, self.constant // common), divisor // common


class Local(NamedTuple):
    """A variable that equals `dividend floordiv divisor`, or else a semi-affine term."""

    position: int
    dividend: LinearForm | None
    divisor: int


class _NoForm(Exception):
    pass


class Flattener:
    """Flattens expressions over the same inputs, which share the locals they have in common."""

    def __init__(self) -> None:
        self.locals: dict[AffineExpr, Local] = {}
        """By the expression that each stands for. A dividend has only earlier locals."""
        self._forms: dict[AffineExpr, LinearForm] = {}

    def flatten(self, expr: AffineExpr) -> LinearForm | None:
        """None if it divides by a constant that is not positive, or a number passes 64 bits."""
        try:
            return self._form(expr)
        except _NoForm:
            return None

    def ordered_terms(self, form: LinearForm) -> list[AffineExpr]:
        """Dimensions, then symbols, then locals."""

        def rank(term: AffineExpr) -> tuple[int, int]:
            if isinstance(term, AffineBinary):
                return 2, self.locals[term].position
            return isinstance(term, AffineSymbol), term.position  # type: ignore[attr-defined]

        return sorted(form.terms, key=rank)

    def to_expr(self, form: LinearForm, order: list[AffineExpr] | None = None) -> AffineExpr:
        total: AffineExpr = AffineConstant(0)
        for term in order or self.ordered_terms(form):
            total += term * form.terms[term]
        return total + form.constant

    def _form(self, expr: AffineExpr) -> LinearForm:
        if isinstance(expr, AffineConstant):
            return LinearForm({}, expr.value)
        if not isinstance(expr, AffineBinary):
            return LinearForm({expr: 1})
        if expr not in self._forms:
            form = self._combine(expr, self._form(expr.lhs), self._form(expr.rhs))
            if any(not -(1 << 63) <= n < 1 << 63 for n in (form.constant, *form.terms.values())):
                raise _NoForm
            self._forms[expr] = form
        return self._forms[expr]

    def _combine(self, expr: AffineBinary, lhs: LinearForm, rhs: LinearForm) -> LinearForm:
        if expr.operator == "+":
            return lhs.plus(rhs)
        if constant_value(expr.rhs) is None:
            term = combine(expr.operator, self.to_expr(lhs), self.to_expr(rhs))
            return self._local(term, None, 1)
        if expr.operator == "*":
            return lhs.times(rhs.constant)
        if rhs.constant <= 0:
            raise _NoForm
        quotient = self._quotient(lhs, rhs.constant, rounds_up=expr.operator == "ceildiv")
        return lhs.plus(quotient, -rhs.constant) if expr.operator == "mod" else quotient

    def _quotient(self, dividend: LinearForm, divisor: int, rounds_up: bool) -> LinearForm:
        dividend, divisor = dividend.in_lowest_terms(divisor)
        if divisor == 1:
            return dividend
        whole = self.to_expr(dividend)
        if not rounds_up:
            return self._local(whole // divisor, dividend, divisor)
        padded = dividend.plus(LinearForm({}, divisor - 1))
        return self._local(whole.ceildiv(divisor), padded, divisor)

    def _local(self, term: AffineExpr, dividend: LinearForm | None, divisor: int) -> LinearForm:
        if not isinstance(term, AffineBinary):
            return self._form(term)
        self.locals.setdefault(term, Local(len(self.locals), dividend, divisor))
        return LinearForm({term: 1})

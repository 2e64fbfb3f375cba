"""Reads affine expressions, maps and sets."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.ir.affine_expr import combine
from irkit.text.read.scanner import NAME, SUFFIX, Token, token

if TYPE_CHECKING:
    from collections.abc import Hashable

    from irkit.text.read.parser import Parser, Use

_ATOM = token(rf"(?:({NAME})|(0x[0-9A-Fa-f]+|[0-9]++(?!\.))|([(-])|(?=%{SUFFIX}))")
_PRODUCT_OPERATOR = token(r"(\*|(?:floordiv|ceildiv|mod)(?![\w$.]))")
_SUM_OPERATOR = token(r"(\+|-(?!>))")

_FLAT = r"[A-Za-z0-9_$.% +*-]++"
_NESTED = rf"(?:{_FLAT}|\((?:{_FLAT}|\((?:{_FLAT}|\({_FLAT}\))++\))++\))++"
_SPELLING = Token(rf"{_NESTED}(?=[,)\]<>=])")
_split_at_values = re.compile(f"(%{SUFFIX})").split
_INPUTS = token(r"(\([\w, ]*+\)(?:\[[\w, ]*+\])?+)(?= ?[-:])")
_LONGEST_KEPT = 200


@lru_cache(maxsize=4096)
def _combine(operator: str, lhs: ir.AffineExpr, rhs: ir.AffineExpr) -> ir.AffineExpr:
    return lhs - rhs if operator == "-" else combine(operator, lhs, rhs)


class AffineReader:
    """Reads expressions over named dimensions and symbols, or over SSA values.

    With `over_values`, `%i` is a dimension and `symbol(%n)` a symbol. They gather in `dims` and
    `symbols`, each once, in the order that they appear.
    """

    def __init__(self, parser: Parser, over_values: bool = False) -> None:
        self.parser = parser
        self.over_values = over_values
        self.known: dict[str, ir.AffineExpr] = {}
        self.dims: list[Use] = []
        self.symbols: list[Use] = []
        self._inputs: Hashable = None
        """Tells what the names in an expression mean."""

    def expr(self) -> ir.AffineExpr:
        """One that was spelled alike before, but for its values' names, is not read again."""
        parser = self.parser
        found = _SPELLING.match(parser.text, parser.pos)
        if not found or len(written := found[0]) > _LONGEST_KEPT or "symbol" in written:
            return self._sum()
        key = self._without_names(written) if self.over_values else (written, self._inputs)
        if (expr := parser.affine_spellings.find(key)) is not None:
            parser.pos = found.end()
            return expr  # type: ignore[no-any-return]
        expr = self._sum()
        if parser.pos == found.end():
            parser.affine_spellings.keep(key, expr, lasts=True)
        return expr

    def _without_names(self, written: str) -> Hashable:
        """The text that comes next, with each value replaced by what it stands for."""
        items: list[Any] = _split_at_values(written)
        offset = self.parser.pos
        for i in range(1, len(items), 2):
            name, offset = items[i], offset + len(items[i - 1])
            items[i] = self.known.get(name) or self._declare((name, offset), is_symbol=False)
            offset += len(name)
        return tuple(items)

    def _sum(self) -> ir.AffineExpr:
        parser, depth = self.parser, self.parser.depth
        total = self._product()
        while operator := parser.match(_SUM_OPERATOR):
            parser.descend()
            term = self._product(after_operator=True, is_negated=operator[1] == "-")
            total = _combine(operator[1], total, term)
        parser.depth = depth
        return total

    def _product(self, after_operator: bool = False, is_negated: bool = False) -> ir.AffineExpr:
        parser = self.parser
        product = self._atom(after_operator, is_negated)
        while operator := parser.match(_PRODUCT_OPERATOR):
            parser.descend()
            factor = self._atom(after_operator=True, is_negated=is_negated and operator[1] == "*")
            if not factor.is_symbolic and not (operator[1] == "*" and product.is_symbolic):
                which = "at least one of the multiply operands"
                if operator[1] != "*":
                    which = f"right operand of {operator[1]}"
                message = f"non-affine expression: {which} has to be either a constant or symbolic"
                raise parser.error(message, operator.start())
            product = _combine(operator[1], product, factor)
        return product

    def _atom(self, after_operator: bool, is_negated: bool) -> ir.AffineExpr:
        """After a minus a number may be one larger, as it is when the least index is printed."""
        parser = self.parser
        if not (atom := parser.match(_ATOM)):
            if after_operator:
                raise parser.error("missing right operand of binary operator")
            is_operator = parser.peek(("+", "*"))
            raise parser.error(
                "missing left operand of binary operator"
                if is_operator
                else "expected affine expression"
            )
        name, digits, opener = atom.groups()
        if digits:
            if (value := parser.to_integer(digits, atom.start())) >= (1 << 63) + is_negated:
                raise parser.error("constant too large for index", atom.start())
            return ir.AffineConstant(value)
        if opener:
            parser.descend()
            if opener == "(" and parser.peek(")"):
                raise parser.error("no expression inside parentheses")
            inner = -self._atom(False, is_negated=True) if opener == "-" else self.expr()
            if opener == "(":
                parser.expect(")")
            parser.depth -= 1
            return inner
        if not name:
            return self._value(is_symbol=False)
        if name == "symbol" and (self.over_values or parser.peek("(")):
            parser.expect("(", "at start of SSA symbol")
            symbol = self._value(is_symbol=True)
            parser.expect(")", "at end of SSA symbol")
            return symbol
        if name not in self.known:
            raise parser.error("use of undeclared identifier", atom.start())
        return self.known[name]

    def _value(self, is_symbol: bool) -> ir.AffineExpr:
        if not self.over_values:
            raise self.parser.error("unexpected ssa identifier")
        if not self.parser.peek("%"):
            raise self.parser.unexpected("expected ssa identifier")
        use = self.parser.operand()
        return self.known.get(use[0]) or self._declare(use, is_symbol)

    def _declare(self, use: Use, is_symbol: bool) -> ir.AffineExpr:
        self.parser.merges_repeated_names = True
        uses = self.symbols if is_symbol else self.dims
        self.known[use[0]] = input = (ir.AffineSymbol if is_symbol else ir.AffineDim)(len(uses))
        uses.append(use)
        return input

    def inputs(self) -> tuple[int, int]:
        """Read `(d0, d1)[s0]`, and return how many there are of each."""
        parser = self.parser
        self.known, dims = parser.recall(_INPUTS, parser.affine_spellings, self._declare_inputs)
        self._inputs = dims, *self.known
        return dims, len(self.known) - dims

    def _declare_inputs(self) -> tuple[dict[str, ir.AffineExpr], int]:
        parser = self.parser

        def declare(expr: ir.AffineExpr) -> None:
            start = parser.pos
            if (name := parser.optional_keyword()) is None:
                raise parser.unexpected("expected bare identifier")
            if name in self.known:
                raise parser.error(f"redefinition of identifier '{name}'", start)
            self.known[name] = expr

        context = "in dimensional identifier list"
        parser.bracketed("(", lambda: declare(ir.AffineDim(len(self.known))), ")", context)
        dims = len(self.known)
        if parser.peek("["):
            parser.bracketed(
                "[", lambda: declare(ir.AffineSymbol(len(self.known) - dims)), "]", "in symbol list"
            )
        return self.known, dims

    def constraint(self) -> tuple[ir.AffineExpr, bool]:
        parser, lhs = self.parser, self.expr()
        for relation in ">", "<", "=":
            if parser.accept(relation) and parser.accept("="):
                rhs = self.expr()
                return rhs - lhs if relation == "<" else lhs - rhs, relation == "="
        raise parser.error(
            "expected '== affine-expr' or '>= affine-expr' at end of affine constraint"
        )


def read_map_or_set(parser: Parser) -> ir.AffineMap | ir.IntegerSet:
    """What stands between the angle brackets of `affine_map<...>` or `affine_set<...>`."""
    reader = AffineReader(parser)
    dims, symbols = reader.inputs()
    if parser.accept("->"):
        results = parser.bracketed("(", reader.expr, ")", "in affine map range")
        return ir.AffineMap(dims, symbols, tuple(results))
    if not parser.accept(":"):
        raise parser.unexpected("expected '->' or ':'")
    pairs = parser.bracketed("(", reader.constraint, ")", "in integer set constraint list")
    constraints, equalities = zip(*pairs or [(ir.AffineConstant(0), True)], strict=True)
    return ir.IntegerSet(dims, symbols, constraints, equalities)

"""A Substrait plan as a tree of operators."""

from __future__ import annotations

from functools import cached_property
from itertools import starmap, zip_longest
from typing import TYPE_CHECKING, Any

import traitlets
from pygments.lexers.data import JsonLexer
from pygments.token import Keyword, Name, Number, String, is_token_subtype

from irkit import ir
from irkit.dialects.substrait import FunctionCall, types
from irkit.dialects.substrait.conformance import path_in_plan
from irkit.dialects.substrait.signatures import describe_function
from irkit.present.plan import plan_tree
from irkit.present.plan.lineage import carriers, lineage, provenance
from irkit.present.plan.literals import type_name
from irkit.present.plan.phrases import Phrase, printable
from irkit.present.plan.samples import take_samples
from irkit.present.plan.text import places, title, tree_lines
from irkit.support.wording import count
from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.rows import MAX_COLUMNS, Row, highlight, prose
from irkit_widgets.base.view import View
from irkit_widgets.plan.field_mark import field_mark
from irkit_widgets.plan.tree import node, static_row

if TYPE_CHECKING:
    from irkit.formats.substrait.engine import Engine
    from irkit.present.plan.details import Details
    from irkit.present.plan.model import Column, Operator
    from irkit.present.plan.query import Query

_JSON_STYLES = {Name: "value", String: "string", Number: "number", Keyword: "keyword"}


def _json_row(line: str) -> Row:
    tokens = JsonLexer(ensurenl=False).get_tokens(line[:MAX_COLUMNS])
    spans = [
        (
            next(
                (style for kind, style in _JSON_STYLES.items() if is_token_subtype(token, kind)), ""
            ),
            text,
        )
        for token, text in tokens
    ]
    return Row(spans + [("muted", " …")] * (len(line) > MAX_COLUMNS))


class _Lines:
    """Numbered lines of IR, or lines of JSON, which have no numbers."""

    def __init__(self, lines: list[tuple[int | None, str]], field: int | None = None) -> None:
        self.lines = lines
        found = None if field is None else field_mark([line for _, line in lines], field)
        self.focus, self._marks = (found[0], [found[1]]) if found else (0, [])

    def lines_in(self, rows: range) -> list[str]:
        return [self.lines[row][1] for row in rows]

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, row: int) -> Row:
        number, line = self.lines[row]
        if number is None:
            return _json_row(line)
        marks = self._marks * (row == self.focus)
        return Row(highlight(line, marks, marks[0][0] if marks else 0), str(number))


class PlanView(View):
    """Setting `operator_index`, `column_index` and `tab` moves the view, and the reverse."""

    _esm, _css = assets("plan/view.js")
    requests = (
        *View.requests,
        "select",
        "_open_tab",
        "_next_operator",
        "_next_column",
        "_describe_call",
    )

    operator_index = traitlets.Int(None, allow_none=True, help="An index into `tree.operators`.")
    column_index = traitlets.Int(None, allow_none=True, help="An index into `tree.columns`.")
    tab = traitlets.Enum(["schema", "rows", "ir", "protobuf", "sql"], "schema")
    _plan = traitlets.Dict().tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(self, module: ir.Op, engine: Engine | None = None) -> None:
        # Of a copy, since details are looked up later, when the module may have been edited.
        self.tree = tree = plan_tree(module.clone())
        self._samples = take_samples(tree, engine) if engine else []
        nodes = list(starmap(node, zip_longest(places(tree), self._samples)))
        tabs = ["schema", *["rows"] * bool(engine), "ir", "protobuf", "sql"]
        plan = {"title": title(tree), "nodes": nodes, "warnings": tree.warnings, "tabs": tabs}
        super().__init__(_plan=plan, tab="rows" if engine else "schema")

    @property
    def operator(self) -> Operator | None:
        return None if self.operator_index is None else self.tree.operators[self.operator_index]

    @property
    def column(self) -> Column | None:
        return None if self.column_index is None else self.tree.columns[self.column_index]

    def select(self, operator: int | None = None, column: int | str | None = None) -> None:
        """Set both indices at once. A column may be given as the view labels it."""
        if isinstance(column, str):
            labels = [str(each.label) for each in self.tree.columns]
            if column not in labels:
                raise ValueError(f"the plan has no column {column!r}")
            column = labels.index(column)
        with self.hold_trait_notifications():
            self.operator_index, self.column_index = operator, column

    @traitlets.validate("operator_index", "column_index")
    def _check_index(self, proposal: dict[str, Any]) -> Any:
        name, index = proposal["trait"].name, proposal["value"]
        size = len(self.tree.operators if name == "operator_index" else self.tree.columns)
        if index is not None and not 0 <= index < size:
            raise traitlets.TraitError(f"{name} must be None or from 0 to {size - 1}, not {index}")
        return index

    def _open_tab(self, tab: str) -> None:
        self.tab = tab

    def _next_operator(self, step: int) -> None:
        if self.tree.operators:
            index = (-1 if self.operator_index is None else self.operator_index) + step
            self.operator_index = min(max(index, 0), len(self.tree.operators) - 1)

    def _next_column(self, step: int) -> None:
        if self.operator is None:
            self._next_operator(0)
        if self.operator and (columns := list(dict.fromkeys(self.operator.columns))):
            at = columns.index(self.column) + step if self.column in columns else min(step, 0)
            self.column_index = columns[at % len(columns)].index

    @traitlets.observe("operator_index", "column_index", "tab")
    def _show(self, _: object) -> None:
        shown: dict[str, Any] = {"operator": self.operator_index, "column": self.column_index}
        if self.column:
            shown["lineage"] = {
                "columns": [column.index for column in lineage(self.column)],
                "operators": [operator.index for operator in carriers(self.tree, self.column)],
                "summary": Phrase(self.column.label, " ", provenance(self.column)).tokens,
            }
        if self.operator:
            shown["details"] = self._describe(self.operator)
        self._shown = shown

    @cached_property
    def _details(self) -> Details:
        from irkit.present.plan.details import Details

        return Details(self.tree)

    @cached_property
    def _query(self) -> Query:
        from irkit.present.plan.query import Query

        return Query(self.tree)

    @cached_property
    def _calls(self) -> dict[int, FunctionCall]:
        return {op.id: op for op in self.tree.plan.walk() if isinstance(op, FunctionCall)}

    def _describe_call(self, id: int) -> list[Row] | None:
        if not (function := self._calls[id].function()):
            return None
        paragraphs = describe_function(function, self._calls[id])
        return [Row(prose(paragraph), kind="prose") for paragraph in paragraphs]

    def _describe(self, operator: Operator) -> dict[str, Any]:
        details = {"tab": self.tab, "path": printable(path_in_plan(operator.op) or "", 2000)}
        try:
            return details | self._contents(operator)
        except ir.Error as error:
            return details | {"problem": error.diagnostics[0].message}

    def _contents(self, operator: Operator) -> dict[str, Any]:
        if self.tab == "ir":
            field = operator.columns.index(self.column) if self.column in operator.columns else None
            lines = _Lines([*self._details.assembly(operator)], field)
            return {"lines": self._offer("ir", lines, lines.focus)}
        if self.tab == "protobuf":
            lines = _Lines([(None, line) for line in self._details.protobuf(operator)])
            return {"lines": self._offer("protobuf", lines)}
        if self.tab == "sql":
            from irkit_widgets.plan.sql_rows import SqlRows

            rows = SqlRows(self._query.around(operator))
            return {"lines": self._offer("sql", rows, rows.own.start)}
        if self.tab == "rows":
            if not self._samples:
                return {"problem": "pass tables to irkit.substrait.view to see rows"}
            if (sample := self._samples[operator.index]).problem:
                return {"problem": sample.problem}
            caption = count(total := sample.row_count or 0, "row")
            caption = f"{len(sample.rows)} of {caption}" if len(sample.rows) < total else caption
            labels = [column.label.tokens for column in operator.columns]
            return {"sample": {"head": labels, "cells": sample.rows, "caption": caption}}
        fields = zip(operator.columns, operator.relation.type.fields, strict=True)
        return {"schema": [self._field(column, type) for column, type in fields]}

    def _field(self, column: Column, type: ir.Type) -> dict[str, Any]:
        is_known = types.may_be_null(type)
        return {
            "label": column.label.tokens,
            "type": type_name(type),
            "constraint": "" if is_known else "not null",
            "source": provenance(column).tokens,
        }

    def fallbacks(self) -> dict[str, str]:
        rows = [static_row(line) for line in tree_lines(self.tree, self._samples)]
        return static.fallbacks(static.excerpt(rows, limit=300))

"""Finds a call's function in the tables of known ones, and writes its clauses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import attributes, types
from irkit.dialects.substrait.extensions.library import standard_file
from irkit.formats.substrait.sql import aggregates, scalars, times, values
from irkit.formats.substrait.sql.calls import Call
from irkit.formats.substrait.sql.steps import Choice
from irkit.formats.substrait.sql.terms import Binding, Term, Untranslatable, connect, listed

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.formats.substrait.sql.expressions import Expressions


def constant(value: ir.Value) -> str | int | None:
    """The value of a literal string or integer."""
    if isinstance(op := value.op, ops.Cast) and isinstance(op.input.op, ops.Literal):
        before, after = values.family(op.input.type), values.family(value.type)
        return constant(op.input) if (before, after) == ("INTEGER", "BIGINT") else None
    kinds = ir.StringAttr, ir.IntegerAttr, attributes.FixedChar, attributes.VarChar
    return op.value.value if isinstance(op, ops.Literal) and isinstance(op.value, kinds) else None


def function_name(op: ir.Op, symbol: str, symbols: ir.SymbolTables) -> str:
    """A function of someone's own extension may mean anything, whatever its name."""
    if not isinstance(declaration := symbols.lookup(op, symbol), ops.ExtensionFunction):
        raise Untranslatable("its function is not declared")
    name, source = declaration.plain_name, symbols.lookup(op, declaration.source)
    address = source.address if isinstance(source, ops.ExtensionSource) else ""
    if address and standard_file(address) is None and not address.endswith(":undeclared"):
        raise Untranslatable(f"irkit has no SQL for {name!a} of the extension {address!a}")
    return name.lower()


def _options(op: ops.FunctionCall) -> dict[str, list[str]]:
    def text(attribute: ir.Attribute | None) -> str:
        return attribute.value if isinstance(attribute, ir.StringAttr) else ""

    return {
        text(option.mapping.get("name")).lower(): [text(each).upper() for each in wanted.items]
        for option in op.options or ()
        if isinstance(wanted := option.mapping.get("preference"), ir.ArrayAttr)
    }


def _bound(value: ir.Value | None, end: str, write: Expressions) -> str:
    if value is None or (isinstance(op := value.op, ops.Bound) and op.kind == "unbounded"):
        return f"UNBOUNDED {end}"
    if isinstance(op, ops.Bound) and op.kind == "current_row":
        return "CURRENT ROW"
    if not isinstance(op, ops.Bound) or op.kind not in ("preceding", "following"):
        raise Untranslatable("a bound of its window is of no known kind")
    if op.distance:
        return f"{write(op.distance).within(Binding.PRODUCT)} {op.kind.upper()}"
    is_before = (op.kind == "preceding") == ((op.offset or 0) >= 0)
    return f"{abs(op.offset or 0)} {'PRECEDING' if is_before else 'FOLLOWING'}"


def _frame(op: ops.Window, is_ordered: bool, write: Expressions) -> str:
    """Without bounds it is the whole partition, where SQL would end at the current row."""
    ends = _bound(op.lower_bound, "PRECEDING", write), _bound(op.upper_bound, "FOLLOWING", write)
    if all(end.startswith("UNBOUNDED") for end in ends):
        return f"RANGE BETWEEN {ends[0]} AND {ends[1]}" * is_ordered
    if op.bounds_type not in ("rows", "range"):
        raise Untranslatable("its window does not say whether its bounds are rows or a range")
    return f"{op.bounds_type.upper()} BETWEEN {ends[0]} AND {ends[1]}"


def _ordering(keys: Sequence[tuple[Term, str]]) -> str:
    return "ORDER BY " + ", ".join([f"{t.exact.text} {way}" for t, way in keys]) if keys else ""


def _add_clauses(call: Call, op: ops.FunctionCall, write: Expressions) -> None:
    if op.phase not in ("initial_to_result", "unspecified"):
        raise Untranslatable("SQL has no intermediate state of an aggregate")
    partitions, sorts, window = list[Term](), op.sorts, None
    if isinstance(op, ops.Window):
        shared, sorts = write.shared_window or (op.partitions, op.sorts)
        partitions = [term.exact for term in write.all(shared)]
    keys = [(write.hoist(term), way) for term, way in map(write.sort_key, sorts)]
    is_by_position = call.name in aggregates.BY_POSITION
    if isinstance(op, ops.Window):
        frame = "" if call.name in aggregates.RANKINGS else _frame(op, bool(keys), write)
        parts = f"PARTITION BY {listed(partitions)}" * bool(partitions), _ordering(keys), frame
        window, is_by_position = (
            " ".join(filter(None, parts)),
            is_by_position or "ROWS" in frame[:4],
        )
    call.arguments = [write.hoist(each) for each in call.arguments]
    filters = [write.hoist(write(op.filter))] if isinstance(op, ops.Call) and op.filter else []
    if is_by_position:
        tied = [*partitions, *[term for term, _ in keys]]
        write.ties.append((op, tied, None if window is not None else call.arguments[:1]))

    def over(name: str, *arguments: str, only: str = "", distinct: bool = False) -> str:
        distinct |= op.invocation == "distinct"
        inside = ["DISTINCT" * distinct, ", ".join(arguments), _ordering(keys) * (window is None)]
        text = f"{name}({' '.join(filter(None, inside))})"
        if conditions := filters + [Term(only)] * bool(only):
            text += f" FILTER (WHERE {connect('AND', conditions).text})"
        return text if window is None else f"{text} OVER ({window})"

    call.over = over


def write_call(op: ops.FunctionCall, write: Expressions) -> Term:
    translation = write.translation
    name = function_name(op, op.callee, translation.symbols)
    data = [value for value in op.arguments if value.type is not types.part]
    words = [v.op.value.upper() for v in op.arguments if isinstance(v.op, ops.EnumArgument)]
    known = {i: found for i, value in enumerate(data) if (found := constant(value)) is not None}
    arguments, type = write.all(data), translation.type(op.result.type)
    if "struct" not in name and name != "row":
        arguments = values.aligned(arguments)
    call = Call(name, arguments, type, translation.producer, words, known, _options(op))
    if isinstance(op, ops.Window):
        kind, table = "window", aggregates.WINDOWS
    elif op.phase is not None:
        kind, table = "aggregate", aggregates.AGGREGATES
    else:
        kind, table = "scalar", scalars.FUNCTIONS
    if name not in table or len(data) + len(words) < len(op.arguments):
        raise Untranslatable(f"irkit has no SQL for the {kind} function {name!a}")
    if kind != "scalar":
        _add_clauses(call, op, write)
    term = table[name](call)
    call.check_all_heeded()
    if term.is_volatile or name in times.CLOCKS:
        write.step.choices.append(
            Choice(op, "is random" if term.is_volatile else "reads the clock")
        )
    # Early DuckDB gives a comparison the type of its operands, and a type that is derived from a
    # signature lacks DataFusion's mark of an unsigned one.
    is_kept = term.type in (types.boolean, values.UNSIGNED.get(call.type))
    return term if is_kept else values.converted(term, call.type)

"""Brings a plan up to today's spec, and mends what its producer got wrong."""

from __future__ import annotations

import re
from itertools import count
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import catalog, types
from irkit.dialects.substrait.attributes import Implied
from irkit.dialects.substrait.conformance import mark_faults
from irkit.dialects.substrait.extensions import library
from irkit.dialects.substrait.names import column_names, count_names
from irkit.dialects.substrait.signatures import is_named_by
from irkit.dialects.substrait.upgrade_types import infer_missing_types, replace_retired_types
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter, apply_greedily, define_pass
from irkit.rewrite.steps import step

if TYPE_CHECKING:
    from collections.abc import Callable, Collection

VERSION = 0, 108, 0

_RETIRED = {"extension_uri_reference", "microseconds", "user_defined_type_reference"}
_RETIRED_IN = {"fetch": {"count", "offset"}}
_PRODUCER = "irkit"

patterns = PatternSet()


def _recheck(op: ops.SubstraitOp) -> None:
    op.nonconforming = any(op.all_faults(ir.SymbolTables()))


def _plan_of(op: ir.Op) -> ops.Plan:
    plan = op.enclosing(ops.Plan)
    assert plan is not None, "these patterns only run inside a plan"
    return plan


def _word(text: str) -> str:
    return re.sub(r"[^a-z0-9_.-]+", "_", text.lower()).strip("_") or "unknown"


def _urn(op: ops.Declaration, uri: str | None) -> str:
    if uri and (extension := library.extension_at(uri)) and extension.urn:
        return extension.urn
    if uri and library.standard_file(uri) != "":
        host, _, path = uri.partition("://")[2].partition("/")
        return f"extension:{_word(host)}:{_word((path or uri).removesuffix('.yaml'))}"
    is_function = isinstance(op, ops.ExtensionFunction)
    overloads = library.find_overloads(uri or None, op.plain_name) if is_function else ()
    if not (homes := [overload.urn for overload in overloads if overload.urn]):
        return f"extension:{_word(_plan_of(op).producer)}:undeclared"
    named = [each.urn for each in overloads if is_named_by(op.declared_name, each) and each.urn]
    decimal = [home for home in homes if home.endswith("_decimal") and ":dec" in op.declared_name]
    return [*named, *decimal, *homes][0]


@step
def declare_by_urn(op: ops.Declaration, uri: str | None, symbol_of: Callable[[str], str]) -> None:
    """f at a URI, or at nothing -> f at a URN"""
    op.source = symbol_of(_urn(op, uri))
    op.nonconforming = any(op.faults())


@step
def drop_uri(op: ops.ExtensionUri) -> None:
    """A URI that nothing is declared at is erased."""
    op.erase()


def _replace_uris(plan: ops.Plan) -> None:
    """Not by patterns, each of which would have to index all the declarations again."""
    children, symbols = plan.children(), ir.SymbolTables()
    symbol_of = catalog.source_symbols(plan, ops.ExtensionUrn)
    for op in children:
        if isinstance(op, ops.Declaration):
            if not isinstance(source := symbols.lookup(op, op.source), ops.ExtensionUrn):
                uri = source.address if isinstance(source, ops.ExtensionUri) else None
                declare_by_urn(op, uri, symbol_of)
    for op in children:
        if isinstance(op, ops.ExtensionUri):
            drop_uri(op)


@patterns.add
def spell_out_emit(op: ops.Emit, rewriter: Rewriter) -> None:
    """A Project that replaces its input's columns gets the mapping that says so."""
    op.implied = False
    _recheck(op)


@patterns.add
def use_current_fields(
    op: ops.Aggregate | ops.Fetch | ops.VirtualTable | ops.FunctionCall | ops.EnumArgument,
    rewriter: Rewriter,
) -> None:
    """Groupings, counts, rows and arguments go in the fields that have replaced the old ones."""
    sets = op.grouping_sets if isinstance(op, ops.Aggregate) else ()
    order = list(dict.fromkeys(i for each in sets for i in each))
    op.encoding = None if order == sorted(order) else "current"


def _without(carried: Any, retired: Collection[str] = ()) -> Any:
    """None if something was there, and nothing is left."""
    if isinstance(carried, ir.ArrayAttr):
        items = [_without(item) for item in carried.items]
        blank = ir.DictionaryAttr.of({})
        if None in items and all(item in (None, blank) for item in items):
            return None
        return ir.ArrayAttr(tuple([item or blank for item in items]))
    if isinstance(carried, ir.DictionaryAttr) and carried.mapping:
        left = {
            key: kept
            for key, held in carried.mapping.items()
            if key not in _RETIRED and key not in retired
            if (kept := _without(held, _RETIRED_IN.get(key, ()))) is not None
        }
        return ir.DictionaryAttr.of(left) if left else None
    return None if isinstance(carried, Implied) else carried


@patterns.add
def drop_old_spelling(op: ops.SubstraitOp, rewriter: Rewriter) -> None:
    """Fields that were left out get written, and retired ones that add nothing are dropped."""
    if op.carried and not isinstance(op, ops.Opaque | ops.OpaqueRelation):
        op.carried = _without(op.carried)


def _position(reference: ir.Attribute) -> list[int]:
    """Of a `FieldReference` message; empty unless it selects by struct fields alone."""
    fields = reference.mapping if isinstance(reference, ir.DictionaryAttr) else {}
    position, segment = [], fields.get("direct_reference")
    while isinstance(segment, ir.DictionaryAttr):
        if not isinstance(field := segment.mapping.get("struct_field"), ir.DictionaryAttr):
            return []
        index = field.mapping.get("field")
        position.append(index.value if isinstance(index, ir.IntegerAttr) else 0)
        segment = field.mapping.get("child")
    return position


@patterns.add
def pair_join_keys(op: ops.EquiJoin, rewriter: Rewriter) -> Rewrite:
    """left_keys [a], right_keys [b] -> keys { join_key a, b eq }"""
    kind, carried = (
        op.name.removeprefix("substrait."),
        dict(op.carried.mapping if op.carried else {}),
    )
    if not isinstance(message := carried.pop(kind, None), ir.DictionaryAttr):
        return None
    fields = dict(message.mapping)
    lists = [getattr(fields.pop(key, None), "items", ()) for key in ("left_keys", "right_keys")]
    left, right = (list(map(_position, keys)) for keys in lists)
    if not left or len(left) != len(right) or not all(left + right):
        return Declined("it has no retired keys that pair up as plain columns")
    if op.keys.is_empty:
        with rewriter.at(block := op.keys.insert(ir.Block(op.row_types("keys")))):
            keys = []
            for pair in zip(left, right, strict=True):
                a, b = map(rewriter.emit, map(ops.FieldReference, block.arguments, pair))
                keys.append(rewriter.emit(ops.JoinKey(a, b, "eq")))
            rewriter.insert(ops.Yield(keys))
    carried |= {kind: ir.DictionaryAttr.of(fields)} if fields else {}
    op.carried = ir.DictionaryAttr.of(carried) if carried else None
    mark_faults(op)
    return None


@patterns.add
def state_phase(op: ops.FunctionCall, rewriter: Rewriter) -> None:
    """f(x) unspecified -> f(x) initial_to_result, where that is what the producer means"""
    is_meant = _plan_of(op).producer.lower().startswith(("datafusion", "duckdb"))
    if op.phase == "unspecified" and is_meant:
        op.phase = "initial_to_result"


@patterns.add
def state_type(op: ops.FunctionCall, rewriter: Rewriter) -> None:
    """A type that was derived gets written."""
    if op.derived:
        op.derived = False
        _recheck(op)


@patterns.add
def drop_set_number(op: ops.Aggregate, rewriter: Rewriter) -> None:
    """An aggregate that lacks the number of its grouping set gets it, and an emit drops it."""
    if op.set_number == "absent" and op.next is not None:
        kept, op.set_number = op.result.type.fields, None
        op.result.set_type(types.RelationType((*kept, types.si32)))
        with rewriter.at(op.next):
            emit = rewriter.insert(ops.Emit.of(op.result, range(len(kept))))
        op.result.replace_uses(emit.result, lambda user: user is not emit)
        _recheck(op)


@patterns.add
def empty_dummy_rows(op: ops.VirtualTable, rewriter: Rewriter) -> None:
    """The rows of a table that has no columns lose their fields, which nothing can read."""
    rows = [row.op for row in ops.yielded(op.rows) if isinstance(row.op, ops.Nested)]
    if op.nonconforming and not op.schema.fields and any(row.inputs for row in rows):
        for row in rows:
            row.inputs = ()
            row.result.set_type(types.StructType(()))
        _recheck(op)


@patterns.add
def fit_root_names(op: ops.PlanRelation, rewriter: Rewriter) -> None:
    """A root gets one name for each column, and no name twice."""
    if op.field_names is None or not any(op.faults()):
        return
    given, names, taken = iter(op.field_names), list[str](), set[str]()
    for type, own in zip(op.root.type.fields, column_names(op.root), strict=True):
        wanted = next(given, own or "column")
        numbered = (f"{wanted}_{n}" if n > 1 else wanted for n in count(1))
        names.append(next(name for name in numbered if name not in taken))
        taken.add(names[-1])
        names += [next(given, f"field_{i}") for i in range(count_names(type))]
    op.field_names = names
    _recheck(op)


@step
def set_version(plan: ops.Plan) -> None:
    """The plan says today's version, and how it evaluates variables, as the spec now requires."""
    if tuple(plan.version or ()) < VERSION:
        plan.version, plan.git_hash = VERSION, ""
    mode = ir.DictionaryAttr.of({"variable_eval_mode": ir.StringAttr("per_plan")})
    carried = _without(plan.carried)
    plan.carried = ir.DictionaryAttr.of(
        {"execution_behavior": mode, **(carried.mapping if carried else {})}
    )


@step
def set_producer(plan: ops.Plan) -> None:
    """irkit becomes the producer, so that no reader allows for the first one's habits."""
    keeps_habits = any(isinstance(op, ops.Aggregate) and op.set_number for op in plan.walk())
    if not keeps_habits and not plan.producer.startswith(_PRODUCER):
        plan.producer = _PRODUCER + (plan.producer and f", from {plan.producer}")


@define_pass("substrait-upgrade")
def upgrade(op: ir.Op) -> None:
    """Rewrite a plan for today's spec, and mend the faults of its producer."""
    for plan in [each for each in op.walk() if isinstance(each, ops.Plan)]:
        set_version(plan)
        replace_retired_types(plan)
        _replace_uris(plan)
        apply_greedily(plan, patterns)
        infer_missing_types(plan)
        set_producer(plan)

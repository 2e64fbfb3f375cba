"""Checks one op against its declaration, in MLIR's order and words."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define import accessors
from irkit.define.codegen import Code
from irkit.define.constraints import AnyType
from irkit.define.kinds import Dense32
from irkit.define.signatures import remember

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.define.fields import Field, Role

    Check = Callable[[ir.Op], None]

_COUNT_MESSAGES = {  # for none, one, several, and at least some
    "region": (
        "requires zero regions",
        "requires one region",
        "expected {0} regions",
        "expected {0} or more regions",
    ),
    "result": (
        "requires zero results",
        "requires one result",
        "expected {0} results",
        "expected {0} or more results",
    ),
    "successor": (
        "requires 0 successors but found {1}",
        "requires 1 successor but found {1}",
        "requires {0} successors but found {1}",
        "requires at least {0} successors but found {1}",
    ),
    "operand": (
        "requires zero operands",
        "requires a single operand",
        "expected {0} operands, but found {1}",
        "expected {0} or more operands, but found {1}",
    ),
}


def _count_check(fields: Sequence[Field], role: Role) -> tuple[str, int, bool, str]:
    fixed = sum(field.arity == "one" for field in fields)
    is_open = fixed < len(fields)
    return f"_{role}s", fixed, is_open, _COUNT_MESSAGES[role][3 if is_open else min(fixed, 2)]


def _check_counts(counts: Sequence[tuple[str, int, bool, str]], op: ir.Op) -> None:
    for slot, fixed, is_open, message in counts:
        found = len(getattr(op, slot))
        if found < fixed or (found > fixed and not is_open):
            raise ir.Invalid(message.format(fixed, found))


def _check_sizes(op: ir.Op, key: str, what: str, total: int) -> None:
    if key not in op._attributes or not Dense32.stores(op._attributes[key]):
        raise ir.Invalid(f"requires dense i32 array attribute '{key}'")
    sizes = accessors.sizes_in(op, key)
    if any(size < 0 for size in sizes):
        raise ir.Invalid(f"'{key}' attribute cannot have negative elements")
    if sum(sizes) != total:
        raise ir.Invalid(
            f"{what} count ({total}) does not match with the total size ({sum(sizes)}) "
            f"specified in attribute '{key}'"
        )


def _check_segments(op: ir.Op) -> None:
    _check_sizes(op, accessors.SEGMENTS, "operand", len(op._operands))
    sizes, fields = accessors.sizes_in(op, accessors.SEGMENTS), op.declaration.operands
    if len(sizes) != len(fields):
        raise ir.Invalid(f"expected {len(fields)} operand segments, but found {len(sizes)}")
    for size, field in zip(sizes, fields, strict=True):
        if field.arity == "one" and size != 1:
            raise ir.Invalid(f"expected 1 operand for '{field.key}', but found {size}")


def _check_attributes(op: ir.Op) -> None:
    attributes, fields = op._attributes, op.declaration.attributes
    for field in fields:
        if field.is_required and field.key not in attributes:
            missing = [f.key for f in fields if f.is_required and f.key not in attributes]
            raise ir.Invalid(f"requires attribute '{min(missing)}'")
    for field in fields:
        if field.key in attributes and not field.kind.accepts(attributes[field.key]):
            summary = field.kind.summary
            raise ir.Invalid(f"attribute '{field.key}' failed to satisfy constraint: {summary}")


def _check_types(field: Field, slot: str, bounds: Callable[[ir.Op], slice], op: ir.Op) -> None:
    where = bounds(op)
    values = getattr(op, slot)[where]
    if field.arity == "optional" and len(values) > 1:
        raise ir.Invalid(
            f"{field.role} group starting at #{where.start} requires 0 or 1 element, "
            f"but found {len(values)}"
        )
    if field.sizes:
        if field.sizes not in op._attributes:
            raise ir.Invalid(f"requires attribute '{field.sizes}'")
        _check_sizes(op, field.sizes, field.key, len(values))
    for position, value in enumerate(values, where.start):
        if not field.constraint.accepts(value._type):
            many = "variadic of " if field.arity in ("variadic", "groups") else ""
            raise ir.Invalid(
                f"{field.role} #{position} must be {many}{field.constraint.summary}, "
                f"but got '{value._type}'",
                culprit=value if field.role == "operand" else value._type,
            )


def _check_rules(op: ir.Op) -> None:
    for rule in op.declaration.rules:
        if violation := rule.violation(op):
            raise ir.Invalid(f"failed to verify that {violation}")


def _check_blocks(fields: Sequence[Field], op: ir.Op) -> None:
    for position, region in enumerate(op._regions):
        if region._first is region._last is not None:
            continue
        field = fields[min(position, len(fields) - 1)]
        if field.blocks == "any":
            continue
        if field.blocks == "one" or not region.is_empty:
            count = "1" if field.blocks == "one" else "at most 1"
            raise ir.Invalid(
                f"region #{position} ('{field.key}') failed to verify constraint: "
                f"region with {count} blocks"
            )


def _is_signature_only(hook: Check) -> bool:
    return hasattr(hook, "signature_only")


def _plan(cls: type[ir.Op]) -> list[tuple[Check, bool]]:
    """Every check in order, and whether the op's signature alone decides it."""
    declaration = cls.declaration
    hooks = declaration.hooks("verify")
    roles: tuple[Role, ...] = ("region", "result", "successor", "operand")
    counts = [_count_check(declaration.with_role(role), role) for role in roles]
    plan: list[tuple[Check, bool]] = [(partial(_check_counts, counts), True)]
    if accessors.is_segmented(declaration.operands):
        plan.append((_check_segments, True))
    plan += [(h, _is_signature_only(h)) for h in hooks if getattr(h, "stage", 0) < 0]
    if declaration.attributes:
        plan.append((_check_attributes, True))
    for fields, slot in (declaration.operands, "_operands"), (declaration.results, "_results"):
        for position, field in enumerate(fields):
            if field.constraint is AnyType and field.arity in ("one", "variadic"):
                continue
            bounds = accessors.bounds_of(fields, position, slot)
            plan.append((partial(_check_types, field, slot, bounds), True))
    if declaration.rules:
        plan.append((_check_rules, True))
    if any(field.blocks != "any" for field in declaration.with_role("region")):
        plan.append((partial(_check_blocks, declaration.with_role("region")), False))
    return plan + [(h, _is_signature_only(h)) for h in hooks if getattr(h, "stage", 0) >= 0]


def check_fields(op: ir.Op) -> None:
    """Only what the fields declare, without the checks that are written by hand."""
    hooks = op.declaration.hooks("verify")
    for check, _ in _plan(type(op)):
        if check not in hooks:
            check(op)


def is_valid_anywhere(op: Any) -> bool:
    """Whether it passes its checks, and they read nothing but its signature."""
    declaration = op.declaration
    if not op.is_registered or op._regions or declaration.symbol_hooks:
        return False
    try:
        if not all(map(_is_signature_only, declaration.hooks("verify"))):
            return False
        op._check(False)
    except Exception:  # the verifier will report it
        return False
    return True


def check_stored(op: ir.Op) -> None:
    """Only the attributes, among them the one that divides the operands."""
    if accessors.is_segmented(op.declaration.operands):
        _check_segments(op)
    _check_attributes(op)


def _fingerprints(cls: type[ir.Op]) -> dict[str, Callable[[Any], object] | None]:
    """For each attribute, a function that gives all that the checks read of it, if not the whole.

    Without this, each function and each global would have a signature of its own, by its name.
    """
    declaration = cls.declaration
    has_own_checks = declaration.rules or any(map(_is_signature_only, declaration.hooks("verify")))
    return {
        field.key: type
        if field.kind.is_decided_by_class and not has_own_checks
        else field.kind.fingerprint
        for field in declaration.attributes
    }


def _signature(code: Code, cls: type[ir.Op]) -> str:
    """Emit code for a key that tells apart any two ops on which a signature check could differ."""
    declaration, parts = cls.declaration, list[str]()
    for fields, slot in (declaration.operands, "operands"), (declaration.results, "results"):
        if all(field.arity == "one" for field in fields):
            names = [f"{slot[:-1]}{position}" for position in range(len(fields))]
            code.add(f"[{', '.join(names)}] = op._{slot}")
            parts += [f"{name}._type" for name in names]
        else:
            code.add(f"{slot} = op._{slot}")
            many = f"{code.bind('types_of', ir.types_of)}({slot})"
            parts.append(f"{slot} and ({slot}[0]._type if len({slot}) == 1 else {many})")
    summaries = _fingerprints(cls)
    for key in sorted(declaration.attribute_keys):
        attribute = f"op._attributes.get({key!r})"
        summary = summaries.get(key)
        parts.append(f"{code.bind('fingerprint', summary)}({attribute})" if summary else attribute)
    if declaration.with_role("region") or declaration.with_role("successor"):
        parts += ["len(op._regions)", "len(op._successors)"]
    else:
        parts.append("op._regions or op._successors")
    return f"({', '.join(parts)},)"


def _with_signature(code: Code, cls: type[ir.Op]) -> None:
    with code.block("try"):
        code.add(f"signature = {_signature(code, cls)}")
    with code.block("except ValueError"):
        code.add("signature = None  # the wrong number of operands or results")


def _contextual_checks(code: Code, plan: list[tuple[Check, bool]]) -> None:
    for check, by_signature in plan:
        if not by_signature:
            code.add(f"{code.bind('verify', check)}(op)")


def generate_check(cls: type[ir.Op]) -> Callable[..., Any]:
    """`op._check(in_context)` raises `Invalid`.

    Without `in_context` it checks the signature alone, which is what the printer asks for.
    """
    plan, code = _plan(cls), Code()
    passed = code.bind("passed", cls.declaration.passed_signatures)

    def check_all(op: ir.Op, in_context: bool) -> None:
        for check, by_signature in plan:
            if by_signature or in_context:
                check(op)

    with code.block("def _check(op, in_context)"):
        _with_signature(code, cls)
        with code.block(f"if signature not in {passed}"):
            code.add(f"{code.bind('check_all', check_all)}(op, in_context)")
            code.add(f"{code.bind('remember', remember)}({passed}, op, signature)")
        with code.block("elif in_context"):
            _contextual_checks(code, plan)
    return code.build("_check")


def generate_pass(cls: type[ir.Op]) -> Callable[..., Any]:
    """`op._pass(visible)` is the verifier's short cut, for an op that is plainly valid.

    It adds the op's results to `visible` and returns the next op. For anything that needs a
    closer look, it returns the op itself or raises.
    """
    declaration, code = cls.declaration, Code()
    passed = code.bind("passed", declaration.passed_signatures)
    with code.block("def _pass(op, visible)"):
        if not (declaration.with_role("region") or declaration.symbol_hooks):
            _with_signature(code, cls)
            operands, results = (
                [f"{role}{i}" for i in range(len(fields))]
                if all(f.arity == "one" for f in fields)
                else None
                for role, fields in (
                    ("operand", declaration.operands),
                    ("result", declaration.results),
                )
            )
            tests = (
                ["visible.issuperset(operands)"]
                if operands is None
                else [f"{o} in visible" for o in operands]
            )
            with code.block(f"if {' and '.join([f'signature in {passed}', *tests])}"):
                _contextual_checks(code, _plan(cls))
                for result in (
                    ["update(results)"] if results is None else [f"add({r})" for r in results]
                ):
                    code.add(f"visible.{result}")
                code.add("return op._next")
        code.add("return op")
    return code.build("_pass")

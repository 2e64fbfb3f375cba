"""What an op class declares, gathered along its bases, and the methods generated from it."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define import accessors
from irkit.define.codegen import own_copy
from irkit.define.fields import Field, Role
from irkit.define.rules import Derivation, Rule, SameType
from irkit.ir.op import Attributes
from irkit.support.caching import cached_property

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

HOOKS = ("verify", "verify_regions", "verify_symbols")

GENERATORS = {
    "__init__": ("irkit.define.constructor", "generate"),
    "_check": ("irkit.define.checks", "generate_check"),
    "_pass": ("irkit.define.checks", "generate_pass"),
    "parse": ("irkit.text.syntax.generate_parser", "generate"),
    "format": ("irkit.text.syntax.generate_printer", "generate"),
}
"""The module and the function that write each method."""


def _lineage(cls: type, found: dict[type, None]) -> dict[type, None]:
    """A class's bases, in the order they are written and each after its own, then the class."""
    for base in cls.__bases__:
        if base not in found:
            _lineage(base, found)
    found[cls] = None
    return found


class Declaration:
    def __init__(self, cls: type[ir.Op]) -> None:
        self.cls = cls
        body = vars(cls)
        self.own_fields = {n: f.named(n) for n, f in body.items() if isinstance(f, Field)}
        self.own_hooks: dict[str, Callable[..., None]] = {n: body[n] for n in HOOKS if n in body}
        self.own_rules: tuple[Rule, ...] = tuple(body.get("rules", ()))
        self.written = {name for name in GENERATORS if name in body}
        """The methods that this class defines by hand."""
        self.passed_signatures: set[tuple[Any, ...]] = set()

    @cached_property
    def _ancestry(self) -> list[Declaration]:
        classes = _lineage(self.cls, {})
        return [vars(base)["declaration"] for base in classes if "declaration" in vars(base)]

    @cached_property
    def fields(self) -> dict[str, Field]:
        """By name, in the order that `dataclasses` and type checkers would give them."""
        fields: dict[str, Field] = {}
        for base in reversed(self.cls.__mro__):
            if "declaration" in vars(base):
                fields.update(vars(base)["declaration"].own_fields)
        return fields

    def with_role(self, role: Role) -> list[Field]:
        return [field for field in self.fields.values() if field.role == role]

    @cached_property
    def operands(self) -> list[Field]:
        return self.with_role("operand")

    @cached_property
    def results(self) -> list[Field]:
        return self.with_role("result")

    @cached_property
    def attributes(self) -> list[Field]:
        return self.with_role("attribute")

    @cached_property
    def size_keys(self) -> tuple[str, ...]:
        """The attributes that only record how the operands divide into fields."""
        segments = [accessors.SEGMENTS] if accessors.is_segmented(self.operands) else []
        return (*segments, *(field.sizes for field in self.operands if field.sizes))

    @cached_property
    def attribute_keys(self) -> frozenset[str]:
        """The attributes that the generic form prints as properties."""
        return frozenset([*(field.key for field in self.attributes), *self.size_keys])

    @cached_property
    def default_values(self) -> dict[str, ir.Attribute]:
        """The attribute that each field with a default stands for when it is not written."""
        optional = [field for field in self.attributes if not field.is_required]
        return {f.key: value for f in optional if (value := f.kind.store(f.default)) is not None}

    @cached_property
    def default_attributes(self) -> Attributes:
        stored = {field.key for field in self.attributes if field.stored}
        return Attributes({k: v for k, v in self.default_values.items() if k in stored})

    @cached_property
    def rules(self) -> list[Rule]:
        shared: dict[str, list[str]] = {}
        for field in self.operands + self.results:
            if field.constraint.variable:
                shared.setdefault(field.constraint.variable, []).append(field.name)
        listed = [rule for declaration in self._ancestry for rule in declaration.own_rules]
        return [*(SameType(*names) for names in shared.values()), *listed]

    def hooks(self, name: str) -> list[Callable[..., None]]:
        """Every `verify` (or other hook) along the bases, in the order that they run."""
        found = [d.own_hooks[name] for d in self._ancestry if name in d.own_hooks]
        return sorted(found, key=lambda hook: getattr(hook, "stage", 0))

    @cached_property
    def region_hooks(self) -> list[Callable[..., None]]:
        return self.hooks("verify_regions")

    @cached_property
    def symbol_hooks(self) -> list[Callable[..., None]]:
        return self.hooks("verify_symbols")

    def derive(self, known: Iterable[str]) -> list[Derivation]:
        """Steps that find the types of as many fields as possible from the `known` ones."""
        have = set(known)
        steps = [
            Derivation(field.name, (), lambda exact=field.constraint.exact: exact)
            for field in self.operands + self.results
            if field.constraint.exact is not None and field.name not in have
        ]
        have.update(step.target for step in steps)
        candidates = [step for rule in self.rules for step in rule.derivations(self)]
        while step := next(
            (s for s in candidates if s.target not in have and have.issuperset(s.sources)), None
        ):
            steps.append(step)
            have.add(step.target)
        return steps

    def provider(self, method: str) -> type[ir.Op] | None:
        """The nearest class that writes `method` by hand, unless a nearer one gives a `syntax`."""
        for base in self.cls.__mro__:
            if "declaration" in vars(base):
                if method in vars(base)["declaration"].written:
                    return base
                if method in ("parse", "format") and "syntax" in vars(base):
                    return None
        return None

    @cached_property
    def has_custom_form(self) -> bool:
        return self.cls.syntax is not None or self.provider("parse") is not None


class _GeneratedOnFirstUse:
    def __init__(self, method: str) -> None:
        self.method = method

    def __get__(self, op: ir.Op | None, cls: type[ir.Op]) -> Any:
        owner = next(base for base in cls.__mro__ if vars(base).get(self.method) is self)
        module, generator = GENERATORS[self.method]
        function = getattr(importlib.import_module(module), generator)(owner)
        function.__qualname__ = f"{owner.__qualname__}.{self.method}"
        method = classmethod(function) if self.method == "parse" else function
        setattr(owner, self.method, method)
        return method.__get__(op, cls)


def _check_declaration(cls: type[ir.Op], name: str) -> None:
    if "." not in name.strip("."):
        raise ir.Error(f"op name '{name}' needs a dialect prefix, as in 'toy.{name.strip('.')}'")
    for role in "result", "region", "successor":
        if accessors.is_segmented(cls.declaration.with_role(role)):
            raise ir.Error(f"'{name}' has more than one optional or variadic {role}")
    missing = {
        f"`{method}`, which {base.__name__} requires"
        for base in cls.__mro__
        if base not in ir.Op.__mro__
        for method, member in vars(base).items()
        if getattr(member, "__isabstractmethod__", False) and getattr(cls, method) is member
    }
    if missing:
        raise ir.Error(f"'{name}' does not define {', or '.join(sorted(missing))}")


def _install_accessors(cls: type[ir.Op]) -> None:
    for role in "operand", "result", "region", "successor":
        fields = cls.declaration.with_role(role)
        for position, field in enumerate(fields):
            setattr(cls, field.name, accessors.positional_accessor(fields, position))
    for field in cls.declaration.attributes:
        setattr(cls, field.name, accessors.attribute_accessor(field))


def declare(cls: type[ir.Op], name: str) -> None:
    """Called for every subclass of `Op`. One without a name only contributes to others."""
    cls.declaration = declaration = Declaration(cls)
    for field in declaration.own_fields:
        if hasattr(ir.Op, field):
            raise ir.Error(f"`{field}` is taken by Op: rename the field, and pass key='{field}'")
    for hook in declaration.own_hooks:
        delattr(cls, hook)
    if not name:
        if cls.is_registered and isinstance(written := vars(cls).get("name"), str):
            raise ir.Error(
                f'the name goes with the bases: class {cls.__name__}(..., name="{written}")'
            )
        return
    cls.name = name
    _install_accessors(cls)
    _check_declaration(cls, name)
    for method in GENERATORS:
        provider = declaration.provider(method)
        setattr(cls, method, vars(provider)[method] if provider else _GeneratedOnFirstUse(method))
    cls._initialize = own_copy(ir.Op._initialize)  # type: ignore[method-assign]

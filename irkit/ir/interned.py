"""Attributes and types: immutable, interned values that compare with `is`."""

from __future__ import annotations

import re
from _thread import RLock
from operator import index
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast, dataclass_transform
from weakref import WeakValueDictionary

from irkit.ir import registry
from irkit.support.caching import cached_property

if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from irkit.text.read.parser import Parser


# `True == 1`, so one stray `True` would otherwise be handed out wherever a 1 is asked for.
_INTEGERS: dict[str, Callable[[Any], Any]] = {
    "int": index,
    "tuple[int, ...]": lambda values: tuple(map(index, values)),
}


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


_lock = RLock()
_MISSING = object()


def _is_small(values: Collection[Any]) -> bool:
    for value in values:
        if type(value) is int:
            if value.bit_length() > 1000:
                return False
        elif isinstance(value, Interned):
            if value.is_weak:
                return False
        elif type(value) is tuple:
            if len(value) > 64 or not _is_small(value):
                return False
        elif isinstance(value, (str, bytes)) and len(value) > 200:
            return False
    return True


@dataclass_transform(frozen_default=True, eq_default=False)
class Interned:
    """A record, declared like a dataclass, of which equal ones are the same object."""

    _fields: ClassVar[tuple[str, ...]] = ()
    _coercions: ClassVar[tuple[tuple[int, Callable[[Any], Any]], ...]] = ()
    is_weak: ClassVar[bool]
    """Whether it is freed with its last user. All are, but for a class's first few small values."""
    _most_kept: ClassVar[int] = 8192
    _instances: ClassVar[dict[tuple[Any, ...], Any]]
    _weak_instances: ClassVar[WeakValueDictionary[tuple[Any, ...], Any] | None]
    """None until there is one, since a search of it costs as much as making a value."""

    def __init_subclass__(cls, weak: bool = False) -> None:
        """`weak` suits values that are mostly bulky or ever new."""
        own = {
            name: "int" if annotation is int else str(annotation)
            for name, annotation in cls.__annotations__.items()
            if "ClassVar" not in str(annotation)
        }
        cls._fields = tuple(dict.fromkeys([*cls._fields, *own]))
        cls._coercions = tuple(
            {
                **dict(cls._coercions),
                **{cls._fields.index(n): _INTEGERS[t] for n, t in own.items() if t in _INTEGERS},
            }.items()
        )
        setattr(cls, "__match_args__", cls._fields)  # noqa: B010 - mypy forbids assigning it
        cls.is_weak, cls._instances, cls._weak_instances = weak, {}, None

    if not TYPE_CHECKING:

        def __new__(cls, *values, **named):
            if not named:
                try:
                    if (self := cls._instances.get(values)) is not None:
                        return self
                    weak = cls._weak_instances
                    if weak is not None and (self := weak.get(values)) is not None:
                        return self
                except TypeError:  # lists stand for tuples
                    values = tuple(map(_frozen, values))
            return cls._intern(values, named)

    @classmethod
    def _intern(cls, given: tuple[Any, ...], named: dict[str, Any]) -> Self:
        fields, values = cls._fields, given
        if named or len(given) != len(fields):
            left = fields[len(given) :]
            rest = [_frozen(named[n]) if n in named else getattr(cls, n, _MISSING) for n in left]
            if _MISSING in rest or len(given) > len(fields) or (named and named.keys() - left):
                raise TypeError(f"{cls.__name__} takes ({', '.join(fields)})")
            values += tuple(rest)
        for at, coerce in cls._coercions:
            if type(values[at]) is not int:
                values = (*values[:at], coerce(values[at]), *values[at + 1 :])
        values = cls.normalize(*values)
        if not named and values == given:  # which `__new__` has looked for
            return cls._make(values)
        self: Self | None = cls._instances.get(values)
        if self is None:
            self = cls._make(values)
        if not named:
            is_kept = not self.is_weak and len(cls._instances) < cls._most_kept and _is_small(given)
            (cls._instances if is_kept else cls._weak_table())[given] = self
        return self

    @classmethod
    def _weak_table(cls) -> WeakValueDictionary[tuple[Any, ...], Any]:
        with _lock:
            if cls._weak_instances is None:
                cls._weak_instances = WeakValueDictionary()
            return cls._weak_instances

    @classmethod
    def _make(cls, values: tuple[Any, ...]) -> Self:
        self = object.__new__(cls)
        self.__dict__.update(zip(cls._fields, values))  # noqa: B905 - strict= triples the cost
        self.verify()
        with _lock:  # another thread may have been first
            if (first := cls._instances.get(values)) is not None:
                return first  # type: ignore[no-any-return]
            if cls.is_weak or len(cls._instances) >= cls._most_kept or not _is_small(values):
                vars(self)["is_weak"] = True
                return cast("Self", cls._weak_table().setdefault(values, self))
            cls._instances[values] = self
        return self

    @classmethod
    def normalize(cls, *values: Any) -> tuple[Any, ...]:
        """Map field values that mean the same to one form."""
        return values

    def verify(self) -> None:
        """Raise `Invalid` if no such value can exist."""

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return type(self)(*[changes.pop(n, getattr(self, n)) for n in self._fields], **changes)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable: use .replace({name}=...)")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, name) for name in self._fields)


# Some spellings depend on the whole file: `#map3`, `distinct[0]`, an elided constant. Such an
# attribute leaves a marker in the text, which the printer fills in last. String literals escape
# control characters, so no user's text can pass for a marker.
MARKER = re.compile("\x01([0-9]+)\x02")
marked: WeakValueDictionary[str, Attribute] = WeakValueDictionary()


def inline_markers(text: str) -> str:
    return MARKER.sub(lambda m: inline_markers(marked[m[1]].spell()), text)


_last_declared: dict[str, type[Attribute]] = {}


def _take_over(cls: type[Attribute]) -> None:
    """Notebook cells get re-run: what was built with the old class must match the new one."""
    old, _last_declared[cls.sigil + cls.mnemonic] = (
        _last_declared.get(cls.sigil + cls.mnemonic),
        cls,
    )
    if old is not None and old._fields == cls._fields:
        cls._instances, cls._weak_instances = old._instances, old._weak_table()
        for instance in [*old._instances.values(), *old._weak_table().values()]:
            object.__setattr__(instance, "__class__", cls)
            vars(instance).pop("asm", None)


class Attribute(Interned):
    """Compile-time data. A dialect's own passes `name="dialect.mnemonic"` to be parseable."""

    sigil: ClassVar[str] = "#"
    mnemonic: ClassVar[str] = ""

    def __init_subclass__(cls, name: str = "", weak: bool = False) -> None:
        super().__init_subclass__(weak)
        if name:
            cls.mnemonic = name
            _take_over(cls)
            registry.attributes[cls.sigil + name] = cls

    def spell(self) -> str:
        """The assembly. Nested attributes and types appear through their `asm`."""
        return self.sigil + self.mnemonic + self.spell_body()

    def spell_body(self) -> str:
        """What follows a dialect attribute's name: by default its fields, as `<a, b>`."""
        from irkit.text.syntax.parameters import format_parameters

        return format_parameters(self)

    @classmethod
    def parse_body(cls, parser: Parser) -> Attribute:
        """Read what `spell_body` writes."""
        from irkit.text.syntax.parameters import parse_parameters

        return parse_parameters(cls, parser)

    def alias(self) -> str | None:
        """The stem of the alias that this goes by in a printed file, such as `map`."""
        return None

    def is_spelled_late(self) -> bool:
        return self.alias() is not None

    @cached_property
    def asm(self) -> str:
        """The text to use inside an op's `format` or another attribute's `spell`."""
        if not self.is_spelled_late():
            return self.spell()
        marked[str(id(self))] = self
        return f"\x01{id(self)}\x02"

    def __str__(self) -> str:
        return inline_markers(self.asm)

    __repr__ = __str__


class Type(Attribute):
    """The type of a value. It serves as an attribute too, so there is no `TypeAttr`."""

    sigil = "!"


class TypedAttribute(Attribute):
    """An attribute with a type, which a constant op can therefore produce."""

    type: Type

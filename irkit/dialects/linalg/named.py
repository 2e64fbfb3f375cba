"""Structured ops whose name implies their indexing maps and their body."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import ClassVar, Self

from irkit import ir
from irkit.define import Invalid, Value, attribute
from irkit.dialects.linalg.attributes import Maps, TypeFn
from irkit.dialects.linalg.generic import Segmented
from irkit.dialects.linalg.maps import element_of
from irkit.dialects.linalg.scalars import Scalars
from irkit.dialects.linalg.structured import Yield
from irkit.dialects.linalg.syntax import (
    MEMOIZED_MAPS,
    format_attributes,
    format_operands,
    parse_operands,
)
from irkit.text import Parser, Printer


class Named(Segmented):
    """Its body follows from the element types, and the custom form leaves it out."""

    @property
    @abstractmethod
    def arity(self) -> int:
        """How many inputs it takes."""

    @abstractmethod
    def compute(self, scalars: Scalars, inputs: Sequence[Value], init: Value) -> Value:
        """Build what the body yields from its arguments."""

    def complete(self) -> None:
        for field in self.declaration.attributes:
            if (given := self.attributes.get(field.key)) and not field.kind.accepts(given):
                raise Invalid(
                    f"'{self.name}' op attribute '{field.key}' failed to satisfy constraint: "
                    f"{field.kind.summary}"
                )
        if len(self.operands) != self.arity + 1:
            raise Invalid(
                f"custom op '{self.name}' [parseNamedStructuredOpRegion] ods-gen generated region "
                f"expects {self.arity + 1} args, got {len(self.operands)}"
            )
        scalars = Scalars(map(element_of, self.operands))
        *inputs, init = scalars.block.arguments
        scalars.block.insert(Yield([self.compute(scalars, inputs, init)]))
        self.body.insert(scalars.block)

    @classmethod
    def parse_prefix(cls, parser: Parser) -> dict[str, ir.Attribute]:
        """The attributes that have a syntax of their own, right after the name."""
        return {}

    def format_prefix(self) -> str:
        return format_attributes(self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = cls.parse_prefix(parser)
        inputs, inits = parse_operands(parser, attributes)
        parser.attr_dict(attributes)
        return cls.assemble(inputs, inits, attributes, None, parser.optional_arrow_types())

    def format(self, printer: Printer) -> str:
        results = printer.optional_arrow_types(self.outputs)
        return self.format_prefix() + format_operands(printer, self) + results


def example(name: str, types: Sequence[str]) -> str:
    """The end of a docstring, with an op that has one init."""
    names = [f"%{letter}" for letter in "abcd"[: len(types) - 1]] + ["%out"]
    return (
        f"\n\nfunc.func @f({', '.join(map('{}: {}'.format, names, types))}) {{\n"
        f"  {name} ins({', '.join(names[:-1])} : {', '.join(types[:-1])})\n"
        f"      outs(%out : {types[-1]})\n  return\n}}"
    )


def _with_maps(op: Named, key: str) -> Mapping[str, ir.Attribute]:
    try:
        op._check(False)
    except Invalid:  # it may have no maps, and must still print
        return op.attributes
    return {**op.attributes, key: Maps.wrap(op.indexing_maps)}


class Casting(ir.Op):
    """Converts its inputs to the element type of its init. `cast` says how integers are read."""

    cast: str = attribute(TypeFn, default="cast_signed", stored=False, kw_only=True)


class Remappable(Named):
    """Has default indexing maps, which `indexing_maps = [...]` overrides."""

    given_maps: Sequence[ir.AffineMap] | None = attribute(
        Maps, key="indexing_maps", default=None, kw_only=True
    )

    @abstractmethod
    def default_maps(self) -> Sequence[ir.AffineMap]: ...

    @property
    def indexing_maps(self) -> Sequence[ir.AffineMap]:
        return self.default_maps() if self.given_maps is None else self.given_maps

    @property
    def has_default_maps(self) -> bool:
        return tuple(self.indexing_maps) == tuple(self.default_maps())

    def generic_attributes(self) -> Mapping[str, ir.Attribute]:
        return _with_maps(self, "indexing_maps")

    @classmethod
    def parse_prefix(cls, parser: Parser) -> dict[str, ir.Attribute]:
        if not parser.accept("indexing_maps"):
            return {}
        parser.expect("=")
        if not Maps.accepts(maps := Maps.parse(parser)):
            raise parser.op_error("element of indexing_maps array is not an affine_map")
        return {"indexing_maps": maps}

    def format_prefix(self) -> str:
        maps = (
            "" if self.has_default_maps else f" indexing_maps = {Maps.wrap(self.indexing_maps).asm}"
        )
        return maps + format_attributes(self, ("indexing_maps", "kind"))


class Layout:
    """Indexing maps in the manner of `einsum`, such as "mk,kn->mn". A letter is a loop, and one
    that the init lacks is a reduction. In the first operand, a letter whose capital is also a loop
    stands for a window that slides: `h` is `h * stride + H * dilation`.

    `loops` gives their order, where it is not the init's followed by the first operand's.
    """

    def __init__(self, operands: str, loops: str = "") -> None:
        self.operands = operands.replace("->", ",").split(",")
        first, init = self.operands[0], self.operands[-1]
        self.windows = [letter for letter in first if letter.upper() in operands]
        summed = "".join(letter.upper() if letter in self.windows else letter for letter in first)
        self.loops = loops or "".join(dict.fromkeys(init + summed))
        self.iterator_types = tuple(["parallel" if x in init else "reduction" for x in self.loops])
        self.maps = lru_cache(maxsize=64)(self._maps)

    def sample_types(self, element: str) -> list[str]:
        """Types of operands on which every loop runs twice."""
        shapes = [
            "".join("3x" if x in self.windows and not i else "2x" for x in letters)
            for i, letters in enumerate(self.operands)
        ]
        *inputs, init = [f"memref<{shape}{element}>" for shape in shapes]
        return [x if shape else element for x, shape in zip(inputs, shapes, strict=False)] + [init]

    def _maps(
        self, strides: tuple[int, ...] = (), dilations: tuple[int, ...] = ()
    ) -> tuple[ir.AffineMap, ...]:
        plain: dict[str, ir.AffineExpr] = {x: ir.AffineDim(i) for i, x in enumerate(self.loops)}
        sliding, ones = dict(plain), [1] * len(self.windows)
        for x, stride, dilation in zip(
            self.windows, strides or ones, dilations or ones, strict=True
        ):
            sliding[x] = plain[x] * stride + plain[x.upper()] * dilation
        return tuple(
            ir.AffineMap(len(plain), 0, tuple([(plain if i else sliding)[x] for x in letters]))
            for i, letters in enumerate(self.operands)
        )


class HasLayout(Named):
    """A named op with operands of fixed ranks. Its manual gets an example from the layout."""

    layout: ClassVar[Layout]

    def __init_subclass__(cls, name: str = "") -> None:
        super().__init_subclass__(name=name)
        if name and cls.__doc__ and name not in cls.__doc__.partition("\n\n")[2]:
            element = "i32" if "unsigned" in name else "f32"
            cls.__doc__ += example(name, cls.layout.sample_types(element))

    @property
    def iterator_types(self) -> Sequence[str]:
        return self.layout.iterator_types


class LaidOut(HasLayout):
    """Its layout alone gives its indexing maps."""

    @property
    def arity(self) -> int:
        return len(self.layout.operands) - 1

    @property
    def indexing_maps(self) -> Sequence[ir.AffineMap]:
        return self.layout.maps()

    def generic_attributes(self) -> Mapping[str, ir.Attribute]:
        return _with_maps(self, MEMOIZED_MAPS)

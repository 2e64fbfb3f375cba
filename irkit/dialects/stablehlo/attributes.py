"""The token type, the enumerations and the records of dimension numbers."""

from __future__ import annotations

from typing import Any, ClassVar

from irkit import ir
from irkit.define import EnumAttr
from irkit.ir.shaped import spell_size
from irkit.text import Parser

Axes = tuple[int, ...]


class TokenType(ir.Type, name="stablehlo.token"):
    """Orders the ops that have side effects. It holds nothing."""


class Choice(EnumAttr):
    """An enumeration that is written `#stablehlo<precision HIGH>`."""

    def spell(self) -> str:
        return f"#{self.mnemonic.replace('.', '<')} {self.case}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        return cls(parser.keyword())


class DirectionAttr(Choice, name="stablehlo.comparison_direction"):
    """What a comparison asks."""

    cases = ("EQ", "NE", "GE", "GT", "LE", "LT")


class ComparisonTypeAttr(Choice, name="stablehlo.comparison_type"):
    """The order that a comparison goes by."""

    cases = ("NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED")


class PrecisionAttr(Choice, name="stablehlo.precision"):
    """How much accuracy an accelerator may trade for speed."""

    cases = ("DEFAULT", "HIGH", "HIGHEST")


class FftTypeAttr(Choice, name="stablehlo.fft_type"):
    """Forward or inverse, on complex or real signals."""

    cases = ("FFT", "IFFT", "RFFT", "IRFFT")


class TransposeAttr(Choice, name="stablehlo.transpose"):
    """How a triangular solve reads its matrix.

    %r = stablehlo.transpose %t, dims = [1, 0] : (tensor<8x8xf32>) -> tensor<8x8xf32>
    """

    cases = ("TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT")


class DistributionAttr(Choice, name="stablehlo.rng_distribution"):
    """What random numbers are drawn from."""

    cases = ("UNIFORM", "NORMAL")


class RngAlgorithmAttr(Choice, name="stablehlo.rng_algorithm"):
    """A counter-based generator of random bits."""

    cases = ("DEFAULT", "THREE_FRY", "PHILOX")


class AccuracyModeAttr(EnumAttr, name="stablehlo.result_accuracy_mode"):
    """Whether an accuracy is given by its tolerances."""

    cases = ("DEFAULT", "HIGHEST", "TOLERANCE")


def spell(value: Any) -> str:
    """An integer, a flag, an attribute, or nested lists of those."""
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(spell, value))}]"
    if isinstance(value, ir.FloatAttr):
        return value.type.format.spell(value.bits)
    return value.asm if isinstance(value, ir.Attribute) else str(value).lower()


def read_axes(parser: Parser) -> Axes:
    return tuple(parser.integers())


def read_flag(parser: Parser) -> bool:
    return parser.accept("true") or (not parser.accept("false") and bool(parser.integer()))


def _read_like(parser: Parser, default: object) -> object:
    if isinstance(default, tuple):
        return read_axes(parser)
    if isinstance(default, int):
        return read_flag(parser) if isinstance(default, bool) else parser.integer()
    return parser.attribute(default.type if isinstance(default, ir.FloatAttr) else None)


class Record(ir.Attribute):
    """Written `<name = value, ...>`, in any order. Every field has a default."""

    always_spelled: ClassVar[tuple[str, ...] | None] = ()
    """The fields that show even at their default. None stands for all."""

    def spell_body(self) -> str:
        always = self._fields if self.always_spelled is None else self.always_spelled
        shown = [
            f"{name} = {spell(getattr(self, name))}"
            for name in self._fields
            if name in always or getattr(self, name) != getattr(type(self), name)
        ]
        return f"<{', '.join(shown)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        return cls.parse_fields(parser)

    @classmethod
    def parse_fields(cls, parser: Parser) -> ir.Attribute:
        """What follows the `<`."""
        given: dict[str, object] = {}
        while not parser.accept(">"):
            start, name = parser.pos, parser.keyword()
            if name not in cls._fields or name in given:
                left = ", ".join(field for field in cls._fields if field not in given)
                raise parser.error(f"expected one of: {left}", start)
            parser.expect("=")
            given[name] = _read_like(parser, getattr(cls, name))
            if not parser.peek(">"):
                parser.expect(",")
        return cls(**given)


class DotDimensions(Record, name="stablehlo.dot"):
    """The dimensions that a product pairs up, and those that it sums over.

    %r = stablehlo.dot %u, %u : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
    """

    lhs_batching_dimensions: Axes = ()
    rhs_batching_dimensions: Axes = ()
    lhs_contracting_dimensions: Axes = ()
    rhs_contracting_dimensions: Axes = ()


class DotAlgorithm(Record, name="stablehlo.dot_algorithm"):
    """The least precision with which a product may be computed."""

    always_spelled = None
    lhs_precision_type: ir.Type = ir.f32
    rhs_precision_type: ir.Type = ir.f32
    accumulation_type: ir.Type = ir.f32
    lhs_component_count: int = 1
    rhs_component_count: int = 1
    num_primitive_operations: int = 1
    allow_imprecise_accumulation: bool = False


class GatherDimensions(Record, name="stablehlo.gather"):
    """How indices pick slices, and where the slices' dimensions go in the result.

    %r = "stablehlo.gather"(%u, %n) {dimension_numbers = #stablehlo.gather<
        collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
        slice_sizes = array<i64: 1>} : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
    """

    offset_dims: Axes = ()
    collapsed_slice_dims: Axes = ()
    operand_batching_dims: Axes = ()
    start_indices_batching_dims: Axes = ()
    start_index_map: Axes = ()
    index_vector_dim: int = 0


class ScatterDimensions(Record, name="stablehlo.scatter"):
    """How indices place the windows of an update.

    %r = "stablehlo.scatter"(%u, %n, %u) ({
    ^bb0(%one: tensor<f32>, %other: tensor<f32>):
      %sum = stablehlo.add %one, %other : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) {scatter_dimension_numbers = #stablehlo.scatter<
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
        : (tensor<4xf32>, tensor<4xi32>, tensor<4xf32>) -> tensor<4xf32>
    """

    update_window_dims: Axes = ()
    inserted_window_dims: Axes = ()
    input_batching_dims: Axes = ()
    scatter_indices_batching_dims: Axes = ()
    scatter_dims_to_operand_dims: Axes = ()
    index_vector_dim: int = 0

    def as_gather(self) -> GatherDimensions:
        """Those of the gather that reads what this scatter writes."""
        return GatherDimensions(*[getattr(self, name) for name in self._fields])


class ConvDimensions(Record, name="stablehlo.conv"):
    """The layouts of a convolution: `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`."""

    input_batch_dimension: int = 0
    input_feature_dimension: int = 0
    input_spatial_dimensions: Axes = ()
    kernel_input_feature_dimension: int = 0
    kernel_output_feature_dimension: int = 0
    kernel_spatial_dimensions: Axes = ()
    output_batch_dimension: int = 0
    output_feature_dimension: int = 0
    output_spatial_dimensions: Axes = ()

    @property
    def orders(self) -> list[Axes]:
        """The dimensions of the input, kernel and output: the two lettered, then the spatial."""
        fields = [getattr(self, name) for name in self._fields]
        return [(fields[at], fields[at + 1], *fields[at + 2]) for at in (0, 3, 6)]

    def spell_layouts(self) -> str:
        layouts = []
        for letters, order in zip(("bf", "io", "bf"), self.orders, strict=True):
            labels = [*letters, *range(len(order) - 2)]
            layouts.append(spell([labels[order.index(axis)] for axis in sorted(order)]))
        return "{}x{}->{}".format(*layouts)

    def spell_body(self) -> str:
        if all(sorted(order) == list(range(len(order))) for order in self.orders):
            return f"<{self.spell_layouts()}>"
        return "<raw " + super().spell_body()[1:]

    @classmethod
    def parse_layouts(cls, parser: Parser) -> ConvDimensions:
        fields: list[Any] = []
        for letters, following in (("bf", "x"), ("io", "->"), ("bf", "")):
            start = parser.pos
            labels = parser.bracketed(
                "[", lambda: parser.optional_keyword() or str(parser.integer()), "]"
            )
            wanted = [*letters, *map(str, range(len(labels) - 2))]
            if sorted(labels) != sorted(wanted):
                raise parser.error(f"expected each of {', '.join(wanted)} once", start)
            first, second, *spatial = map(labels.index, wanted)
            fields += first, second, tuple(spatial)
            if following:
                parser.expect(following)
        return cls(*fields)

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        if parser.accept("raw"):
            return cls.parse_fields(parser)
        layouts = cls.parse_layouts(parser)
        parser.expect(">")
        return layouts


class ChannelHandle(Record, name="stablehlo.channel_handle"):
    """Pairs the ops that communicate."""

    always_spelled = None
    handle: int = 0
    type: int = 0


class OutputOperandAlias(Record, name="stablehlo.output_operand_alias"):
    """A result of a custom call that may share an operand's buffer."""

    always_spelled = None
    output_tuple_indices: Axes = ()
    operand_index: int = 0
    operand_tuple_indices: Axes = ()


class ResultAccuracy(Record, name="stablehlo.result_accuracy"):
    """How close to exact a function must be."""

    always_spelled = ("mode",)
    atol: ir.FloatAttr = ir.FloatAttr(ir.f64, 0)
    rtol: ir.FloatAttr = ir.FloatAttr(ir.f64, 0)
    ulps: int = 0
    mode: ir.Attribute = AccuracyModeAttr("DEFAULT")


class Bounds(ir.Attribute, name="stablehlo.bounds"):
    """As a tensor's encoding, the most that each dynamic size can be."""

    sizes: Axes

    def spell_body(self) -> str:
        return f"<{', '.join(map(spell_size, self.sizes))}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        return Bounds(_read_bounds(parser, "<", ">"))


class TypeExtensions(ir.Attribute, name="stablehlo.type_extensions"):
    """The long spelling of `#stablehlo.bounds`, and read as that."""

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        for literal in ("<", "bounds", "="):
            parser.expect(literal)
        bounds = Bounds(_read_bounds(parser, "[", "]"))
        parser.expect(">")
        return bounds


def _read_bounds(parser: Parser, opener: str, closer: str) -> Axes:
    def size() -> int:
        return ir.DYNAMIC if parser.accept("?") else parser.integer()

    return tuple(parser.bracketed(opener, size, closer))

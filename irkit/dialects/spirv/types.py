"""The dialect's types, and which builtin types SPIR-V also has."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from irkit import ir
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.enum_kinds import Choice
from irkit.ir import Invalid
from irkit.text import Parser
from irkit.text.read.types import read_shape

INTEGER_WIDTHS = (8, 16, 32, 64)
VECTOR_LENGTHS = (2, 3, 4, 8, 16)


class SpirvType(ir.Type):
    def map_parts(self, change: Callable[[ir.Type], ir.Type]) -> ir.Type:
        """The type with each type directly inside it changed."""
        return self


def parts_of(type: ir.Type) -> list[ir.Type]:
    """The types that `map_parts` would change."""
    parts: list[ir.Type] = []

    def note(part: ir.Type) -> ir.Type:
        parts.append(part)
        return part

    if isinstance(type, SpirvType):
        type.map_parts(note)
    return parts


def _parse_element(parser: Parser) -> ir.Type:
    start, type = parser.pos, parser.type()
    fault = None
    if isinstance(type, ir.IntegerType):
        if type.width not in (1, *INTEGER_WIDTHS):
            fault = f"only 1/8/16/32/64-bit integer type allowed but found '{type}'"
    elif isinstance(type, ir.VectorType):
        if type.rank != 1:
            fault = f"only 1-D vector allowed but found '{type}'"
        elif type.size > 4:
            fault = f"vector length has to be less than or equal to 4 but found {type.size}"
    elif not isinstance(type, SpirvType | ir.FloatType):
        fault = f"cannot use '{type}' to compose SPIR-V types"
    if fault:
        raise parser.error(fault, start)
    return type


def _parse_sizes(parser: Parser, count: int, complaint: str) -> tuple[int, ...]:
    start, shape = parser.pos, read_shape(parser)
    if shape is None or ir.DYNAMIC in shape:
        raise parser.error("expected static shape", start)
    if len(shape) != count:
        raise parser.error(complaint, start)
    if max(shape) >> 32:
        raise parser.error("integer value too large", start)
    return shape


def parse_word(parser: Parser) -> int:
    """An integer that fits in an unsigned word."""
    start, number = parser.pos, parser.integer()
    if number >> 32:
        raise parser.op_error("integer value too large", start)
    return number


def _parse_stride_and_close(parser: Parser) -> int:
    stride = 0
    if parser.accept(","):
        parser.expect("stride")
        parser.expect("=")
        if not (stride := parse_word(parser)):
            raise Invalid("ArrayStride must be greater than zero")
    parser.expect(">")
    return stride


def _spell_stride(stride: int) -> str:
    return f", stride={stride}" if stride else ""


def _parse_case(parser: Parser, enum: type[Choice], complaint: str) -> str:
    parser.expect(",")
    return enum.parse_keyword(parser, complaint).case


class PointerType(SpirvType, name="spirv.ptr"):
    pointee: ir.Type
    storage_class: str

    def verify(self) -> None:
        enums.StorageClass(self.storage_class)

    def map_parts(self, change: Callable[[ir.Type], ir.Type]) -> ir.Type:
        return self.replace(pointee=change(self.pointee))

    def spell_body(self) -> str:
        return f"<{self.pointee.asm}, {self.storage_class}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        pointee = _parse_element(parser)
        storage_class = _parse_case(parser, enums.StorageClass, "unknown storage class: ")
        parser.expect(">")
        return cls(pointee, storage_class)


class ArrayType(SpirvType, name="spirv.array"):
    """`stride` is in bytes, and 0 for an array without a layout."""

    size: int
    element: ir.Type
    stride: int = 0

    def verify(self) -> None:
        if self.size < 1:
            raise Invalid("expected array length greater than 0")

    def map_parts(self, change: Callable[[ir.Type], ir.Type]) -> ir.Type:
        return self.replace(element=change(self.element))

    def spell_body(self) -> str:
        return f"<{self.size} x {self.element.asm}{_spell_stride(self.stride)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        [size] = _parse_sizes(parser, 1, "expected single integer for array element count")
        return cls(size, _parse_element(parser), _parse_stride_and_close(parser))


class RuntimeArrayType(SpirvType, name="spirv.rtarray"):
    """An array as long as the buffer that is bound to it."""

    element: ir.Type
    stride: int = 0

    def map_parts(self, change: Callable[[ir.Type], ir.Type]) -> ir.Type:
        return self.replace(element=change(self.element))

    def spell_body(self) -> str:
        return f"<{self.element.asm}{_spell_stride(self.stride)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        return cls(_parse_element(parser), _parse_stride_and_close(parser))


class MatrixType(SpirvType, name="spirv.matrix"):
    columns: int
    column: ir.VectorType

    def verify(self) -> None:
        column: ir.Type = self.column
        if not 2 <= self.columns <= 4:
            raise Invalid("matrix is expected to have 2, 3, or 4 columns")
        if not isinstance(column, ir.VectorType):
            raise Invalid(f"matrix must be composed using vector type, got '{column}'")
        if column.rank != 1:
            raise Invalid(f"only 1-D vector allowed but found '{column}'")
        if not 2 <= column.size <= 4:
            raise Invalid(
                "matrix columns size has to be less than or equal to 4 and greater than or "
                f"equal 2, but found {column.size}"
            )
        if not isinstance(column.element, ir.FloatType):
            raise Invalid(f"matrix columns' elements must be of Float type, got '{column.element}'")

    @property
    def rows(self) -> int:
        return self.column.size

    @property
    def element(self) -> ir.Type:
        return self.column.element

    def spell_body(self) -> str:
        return f"<{self.columns} x {self.column.asm}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        [size] = _parse_sizes(parser, 1, "expected single unsigned integer for number of columns")
        column: Any = parser.type()
        parser.expect(">")
        return cls(size, column)


class CooperativeMatrixType(ir.RankedType, SpirvType, name="spirv.coopmatrix"):
    """A matrix that the invocations in a scope hold between them."""

    scope: str
    use: str

    def spell_body(self) -> str:
        return f"<{self.shape[0]}x{self.shape[1]}x{self.element.asm}, {self.scope}, {self.use}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        shape = _parse_sizes(parser, 2, "expected row and column count")
        element, complaint = _parse_element(parser), "invalid {} <id> attribute specification: "
        scope = _parse_case(parser, enums.Scope, complaint.format("scope"))
        use = _parse_case(parser, enums.CooperativeMatrixUseKHR, complaint.format("use"))
        parser.expect(">")
        return cls(shape, element, scope, use)


IMAGE_TRAITS: dict[str, type[Choice]] = {
    "dim": enums.Dim,
    "depth": enums.ImageDepthInfo,
    "arrayed": enums.ImageArrayedInfo,
    "sampling": enums.ImageSamplingInfo,
    "sampler_use": enums.ImageSamplerUseInfo,
    "format": enums.ImageFormat,
}


class ImageType(SpirvType, name="spirv.image"):
    element: ir.Type
    dim: str
    depth: str
    arrayed: str
    sampling: str
    sampler_use: str
    format: str

    def spell_body(self) -> str:
        return f"<{self.element.asm}, {', '.join(getattr(self, name) for name in IMAGE_TRAITS)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        element, complaint = parser.type(), "unknown attribute: "
        traits = [_parse_case(parser, enum, complaint) for enum in IMAGE_TRAITS.values()]
        parser.expect(">")
        return cls(element, *traits)


class SampledImageType(SpirvType, name="spirv.sampled_image"):
    """An image together with a sampler."""

    image: ImageType

    def verify(self) -> None:
        image: ir.Type = self.image
        if not isinstance(image, ImageType):
            raise Invalid(f"sampled image must be composed using image type, got '{image}'")
        if image.dim in ("SubpassData", "Buffer"):
            raise Invalid(f"sampled image Dim must not be SubpassData or Buffer, got {image.dim}")

"""Reading, writing and sampling images."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from irkit import ir
from irkit.define import (
    Derived,
    Holds,
    Invalid,
    Op,
    Pure,
    Value,
    attribute,
    operand,
    returns,
    signature_only,
    variadic,
)
from irkit.define.rules import Rule
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.constraints import (
    AnyValue,
    Float,
    Float32,
    Floats,
    Image,
    Integer,
    Integers,
    SampledImage,
    vector,
)
from irkit.dialects.spirv.instruction import Instruction, length_of
from irkit.dialects.spirv.types import ImageType, SampledImageType
from irkit.text import Directive, Parser, Printer

_Operands = enums.ImageOperands.kind()
_WITH_LEVELS = ("Dim1D", "Dim2D", "Dim3D", "Cube")
_Texel = vector(Integer, 4) | vector(Float, 4)


def _image_of(op: Op) -> ImageType:
    type = op.operands[0].type
    image: ImageType = type.image if isinstance(type, SampledImageType) else type
    return image


def _has(subject: str, trait: str, *cases: str, must: str = "must") -> Holds:
    return Holds(
        f"the {subject} {must} be {' or '.join(cases)}",
        lambda op: (getattr(_image_of(op), trait) in cases) == (must == "must"),
    )


def _dim_is_not(case: str) -> Holds:
    return _has("Dim operand of the underlying image", "dim", case, must="must not")


def _sampler_use_is(*cases: str) -> Holds:
    return _has("sampled operand of the underlying image", "sampler_use", *cases)


def _matches_image(name: str) -> Holds:
    return Holds(
        f"the {name} component type must match the image sampled type",
        lambda op: _image_of(op).element in (ir.none, ir.element_type(getattr(op, name).type)),
    )


_SINGLE_SAMPLED = _has("MS operand of the underlying image type", "sampling", "SingleSampled")


class SpirvImageOperands(Directive):
    @staticmethod
    def parse(parser: Parser) -> ir.Attribute | None:
        if not parser.accept("["):
            return None
        operands = enums.ImageOperands.parse_quoted(parser)
        parser.expect("]")
        return operands

    @staticmethod
    def format(_printer: Printer, flags: frozenset[str] | None) -> str:
        return "" if flags is None else f'["{enums.ImageOperands(flags).word}"]'


def _syntax(*names: str, result: str = "`->` type($result)") -> str:
    return f"""{" `,` ".join(f"${name}" for name in names)}
        custom<SpirvImageOperands>($image_operands) (`,` $arguments^)? attr-dict
        `:` {" `,` ".join(f"type(${name})" for name in names)} (`,` type($arguments)^)? {result}"""


def _example(use: str, line: str, is_sampled: bool = False, dim: str = "Dim1D") -> str:
    type = f"!spirv.image<f32, {dim}, NoDepth, NonArrayed, SingleSampled, {use}, Unknown>"
    type = f"!spirv.sampled_image<{type}>" if is_sampled else type
    return f"%q = spirv.Undef : {type}\n{line.replace('IMAGE', type)}"


class ImageAccess(Instruction):
    """Its `image_operands` say what the `arguments` at the end are."""

    image: Value = operand(Image)
    coordinate: Value = operand(Floats | Integers)
    level: ClassVar[str] = ""
    """How it finds the level of detail: `implicit`, `explicit` or `fetch`."""

    def _verify_level(
        self, name: str, is_allowed: bool, ops: str, given: list[Value], count: int = 1
    ) -> None:
        if not is_allowed:
            raise Invalid(f"{name} is only valid with {ops} instructions", bare=True)
        if len(given) < count:
            needs = "1 argument" if count == 1 else "2 arguments (scalars or vectors)"
            raise Invalid(f"{name} operand requires {needs}", bare=True)
        image, need = _image_of(self), f"{name} must only be used with an image type that has a"
        if name != "Grad":
            kind = ir.IntegerType if self.level == "fetch" else ir.FloatType
            if not isinstance(given[0].type, kind):
                noun = "an integer" if self.level == "fetch" else "a floating-point"
                uses = "fetch" if self.level == "fetch" else "sampling"
                context = f"for {uses} operations, " * (name == "Lod")
                raise Invalid(f"{context}{name} must be {noun} type scalar", bare=True)
            if image.dim not in _WITH_LEVELS:
                raise Invalid(f"{need} dim operand of 1D, 2D, 3D, or Cube", bare=True)
        if image.sampling != "SingleSampled":
            raise Invalid(f"{need} MS operand of 0", bare=True)

    def _verify_gradients(self, gradients: Sequence[Value]) -> None:
        length = length_of(self.coordinate.type) - (_image_of(self).arrayed == "Arrayed")
        if any(length_of(gradient.type) != length for gradient in gradients):
            raise Invalid(
                "number of components of each Grad argument must equal the number of components "
                "in coordinate, minus the array layer component, if present",
                bare=True,
            )
        if not all(isinstance(ir.element_type(g.type), ir.FloatType) for g in gradients):
            shape = "vector" if length > 1 else "scalar or vector"
            raise Invalid(f"Grad arguments must be a {shape} of floating-point type", bare=True)

    @signature_only
    def verify(self) -> None:
        mask, level = self.attributes.get("image_operands"), self.level
        rest = list(self.operands[len(self.declaration.operands) - 1 :])
        if not isinstance(mask, enums.ImageOperands):
            if rest:
                message = (
                    "the Image Operands should encode what operands follow, as per Image Operands"
                )
                raise Invalid(message, bare=True)
            return
        if mask.flags >= {"Lod", "Grad"}:
            raise Invalid("it is invalid to set both the Lod and Grad bits", bare=True)
        if "Bias" in mask.flags:
            self._verify_level("Bias", level == "implicit", "implicit-lod", rest)
            del rest[0]
        if "Lod" in mask.flags:
            self._verify_level(
                "Lod", level in ("explicit", "fetch"), "explicit-lod and fetch", rest
            )
            del rest[0]
        if "Grad" in mask.flags:
            self._verify_level("Grad", level == "explicit", "explicit-lod", rest, 2)
            self._verify_gradients(rest[:2])
            del rest[:2]
        if rest and mask.flags <= {"Bias", "Lod", "Grad"}:
            raise Invalid("too many image operand arguments have been provided", bare=True)


class ImageRead(ImageAccess, name="spirv.ImageRead"):
    """A texel of a storage image."""

    image_operands: frozenset[str] | None = attribute(_Operands, default=None)
    arguments: Sequence[Value] = variadic(AnyValue, default=())
    result: Value = returns(Floats | Integers)
    syntax = _syntax("image", "coordinate")
    rules: ClassVar[Sequence[Rule]] = (
        _sampler_use_is("SamplerUnknown", "NoSampler"),
        _matches_image("result"),
    )
    example = _example("NoSampler", "%r = OP %q, %a : IMAGE, i32 -> vector<4xf32>")


class ImageWrite(ImageAccess, name="spirv.ImageWrite"):
    """Replaces a texel of a storage image."""

    texel: Value = operand(Floats | Integers)
    image_operands: frozenset[str] | None = attribute(_Operands, default=None)
    arguments: Sequence[Value] = variadic(AnyValue, default=())
    syntax = _syntax("image", "coordinate", "texel", result="")
    rules = (
        _sampler_use_is("SamplerUnknown", "NoSampler"),
        _dim_is_not("SubpassData"),
        _matches_image("texel"),
    )
    example = _example("NoSampler", "OP %q, %a, %v : IMAGE, i32, vector<4xf32>")


class ImageFetch(ImageAccess, name="spirv.ImageFetch"):
    """A texel of a texture, without filtering."""

    coordinate: Value = operand(Integers)
    image_operands: frozenset[str] | None = attribute(_Operands, default=None)
    arguments: Sequence[Value] = variadic(AnyValue, default=())
    result: Value = returns(vector(Float, 4) | vector(Integer, 4))
    level = "fetch"
    syntax = _syntax("image", "coordinate")
    rules = (_dim_is_not("Cube"), _sampler_use_is("NeedSampler"), _matches_image("result"))
    example = _example("NeedSampler", "%r = OP %q, %a : IMAGE, i32 -> vector<4xf32>")


class _Sampling(ImageAccess):
    image: Value = operand(SampledImage, key="sampled_image")
    image_operands: frozenset[str] | None = attribute(_Operands, default=None)
    arguments: Sequence[Value] = variadic(AnyValue, default=())
    result: Value = returns(_Texel)
    syntax = _syntax("image", "coordinate")
    rules: ClassVar[Sequence[Rule]] = (
        _dim_is_not("Buffer"),
        _SINGLE_SAMPLED,
        _matches_image("result"),
    )


class ImageSampleImplicitLod(_Sampling, name="spirv.ImageSampleImplicitLod"):
    """Samples a texture at the level of detail that neighbouring fragments imply."""

    coordinate: Value = operand(Floats)
    level = "implicit"
    example = _example("NeedSampler", "%r = OP %q, %x : IMAGE, f32 -> vector<4xf32>", True)


class ImageSampleExplicitLod(_Sampling, name="spirv.ImageSampleExplicitLod"):
    """Samples a texture at a given level of detail, or with given gradients."""

    level = "explicit"
    rules = (
        Holds(
            "either Lod or Grad image operands must be present",
            lambda op: not {"Lod", "Grad"}.isdisjoint(op.image_operands or ()),
        ),
    )
    example = _example(
        "NeedSampler", '%r = OP %q, %x ["Lod"], %y : IMAGE, f32, f32 -> vector<4xf32>', True
    )


class _DepthComparison(ImageAccess):
    image: Value = operand(SampledImage, key="sampled_image")
    dref: Value = operand(Float32)
    image_operands: frozenset[str] | None = attribute(_Operands, default=None)
    arguments: Sequence[Value] = variadic(AnyValue, default=())
    syntax = _syntax("image", "coordinate", "dref")


class ImageDrefGather(_DepthComparison, Pure, name="spirv.ImageDrefGather"):
    """Compares a depth with the four texels around a point."""

    coordinate: Value = operand(Floats)
    result: Value = returns(_Texel)
    rules = (
        _has("Dim operand of the underlying image", "dim", "Dim2D", "Cube", "Rect"),
        _SINGLE_SAMPLED,
        _matches_image("result"),
    )
    example = _example(
        "NeedSampler",
        "%r = OP %q, %v, %x : IMAGE, vector<4xf32>, f32 -> vector<4xf32>",
        True,
        "Dim2D",
    )


class ImageSampleProjDrefImplicitLod(_DepthComparison, name="spirv.ImageSampleProjDrefImplicitLod"):
    """Compares a depth with a texture at a projected point."""

    result: Value = returns(Integer | Float)
    level = "implicit"
    rules = (
        _dim_is_not("Buffer"),
        _SINGLE_SAMPLED,
        Derived(
            "result",
            "image",
            lambda t: t.image.element,
            "type of 'result' matches image type of 'sampled_image'",
        ),
    )
    example = _example("NeedSampler", "%r = OP %q, %v, %x : IMAGE, vector<4xf32>, f32 -> f32", True)


class ImageOf(Pure, Instruction, name="spirv.Image"):
    """A sampled image without its sampler."""

    sampled_image: Value = operand(SampledImage)
    result: Value = returns(Image)
    syntax = "$sampled_image attr-dict `:` type($sampled_image)"
    rules = (
        Derived(
            "result",
            "sampled_image",
            lambda t: t.image,
            "type of 'result' matches image type of 'sampled_image'",
        ),
    )
    example = _example("NeedSampler", "%r = OP %q : IMAGE", True)


_AXES = {"Dim1D": 1, "Buffer": 1, "Dim2D": 2, "Cube": 2, "Rect": 2, "Dim3D": 3}


class ImageQuerySize(Pure, Instruction, name="spirv.ImageQuerySize"):
    """The size of an image along each axis, and then its number of layers."""

    image: Value[ImageType] = operand(Image)
    result: Value = returns(Integers)
    syntax = "$image attr-dict `:` type($image) `->` type($result)"
    example = _example("NoSampler", "%r = OP %q : IMAGE -> i32")

    @signature_only
    def verify(self) -> None:
        image, found = self.image.type, length_of(self.result.type)
        is_texture = image.sampling == "SingleSampled" and image.sampler_use == "NeedSampler"
        if image.dim not in _AXES:
            fault = "the Dim operand of the image type must be 1D, 2D, 3D, Buffer, Cube, or Rect"
        elif image.dim in _WITH_LEVELS and is_texture:
            fault = (
                "if Dim is 1D, 2D, 3D, or Cube, it must also have either an MS of 1 "
                "or a Sampled of 0 or 2"
            )
        elif (count := _AXES[image.dim] + (image.arrayed == "Arrayed")) != found:
            fault = (
                f"expected the result to have {count} component(s), but found {found} component(s)"
            )
        else:
            return
        raise Invalid(fault, bare=True)

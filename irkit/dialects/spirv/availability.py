"""What types need of a device, and whether a target environment offers it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv.arguments import Operand, is_inline_constant, with_kinds
from irkit.dialects.spirv.decorations import Decorated, decorating_form, decoration_operands
from irkit.dialects.spirv.enum_kinds import Numbered
from irkit.dialects.spirv.grammar import capabilities, titled
from irkit.dialects.spirv.grammar.operands import case_needs, cases_of
from irkit.dialects.spirv.grammar.tables import Need, need_table

TARGET_KEY = "spirv.target_env"

ANYWAY = "-"
"""Every target offers it. It ends a need for what is kept if it is offered, and else let go."""

MOVED = "moved"
"""In place of a storage class, for a number that is only loaded, stored or converted."""

FEATURE_NEEDS = need_table(capabilities.NEEDS)
_IMPLIED = need_table(
    capabilities.IMPLIED
    + """v1.6: v1.5 SPV_KHR_integer_dot_product; v1.2: v1.1; v1.1: v1.0;
    v1.5: v1.4 SPV_KHR_8bit_storage SPV_KHR_physical_storage_buffer SPV_KHR_vulkan_memory_model;
    v1.4: v1.3 SPV_KHR_no_integer_wrap_decoration SPV_KHR_float_controls;
    v1.3: v1.2 SPV_KHR_16bit_storage SPV_KHR_storage_buffer_storage_class
    SPV_KHR_variable_pointers;"""
)

SCALAR_NEEDS = need_table(
    """i8: Int8; i16: Int16; i64: Int64; f16: Float16; f64: Float64; bf16: BFloat16TypeKHR;
    StorageBuffer8 PhysicalStorageBuffer8: StorageBuffer8BitAccess;
    Uniform8 BufferBlock8: UniformAndStorageBuffer8BitAccess; PushConstant8: StoragePushConstant8;
    StorageBuffer16 PhysicalStorageBuffer16 BufferBlock16: StorageBuffer16BitAccess;
    Uniform16: StorageUniform16;
    PushConstant16: StoragePushConstant16; Input16 Output16: StorageInputOutput16;"""
)

IMAGE_NEEDS = need_table(
    """Dim1D: Sampled1D; Rect: SampledRect; Buffer: SampledBuffer; CubeArrayed: SampledCubeArray;
    SubpassData StorageSubpassData: InputAttachment; StorageDim1D: Image1D; StorageRect: ImageRect;
    StorageBuffer: ImageBuffer; StorageCubeArrayed: ImageCubeArray; 64: Int64ImageEXT;
    StorageDim2DMultiSampled: StorageImageMultisample;
    StorageDim2DArrayedMultiSampled: ImageMSArray;"""
)

USE_NEEDS = need_table(
    """ClipDistance: ClipDistance|-; CullDistance: CullDistance|-;
    PointSize: GeometryPointSize|- TessellationPointSize|-; AtomicCounterMemory: AtomicStorage|-;
    Layer ViewportIndex: Geometry|- MultiViewport|- ShaderLayer|- ShaderViewportIndex|-
    ShaderViewportIndexLayerEXT|-;
    Vulkan: VulkanMemoryModel VulkanMemoryModelDeviceScope|- v1.3|-;"""
)
"""For these cases the grammar's word is not the last: it depends on the stage, or on their use."""


def implied_by(feature: str) -> Iterator[str]:
    for (other,) in _IMPLIED.get(feature, ()):
        yield other
        yield from implied_by(other)


def needs_of_case(value: Numbered) -> Iterator[Need]:
    for case in cases_of(value):
        yield from USE_NEEDS.get(case) or case_needs(type(value).__name__).get(case, ())


def needs_of_operands(operands: Iterable[Operand]) -> Iterator[Need]:
    for kind, value in operands:
        if isinstance(value, Numbered):
            yield from needs_of_case(value)
        elif kind == "id" and isinstance(value, ir.Type):
            yield from needs_of_type(value)
        elif kind == "id" and is_inline_constant(value):
            yield from needs_of_type(spirv.type_of_value(value))


def needs_of_decorations(decorations: Iterable[Decorated]) -> Iterator[Need]:
    for name, value in decorations:
        operands = decoration_operands(name, value)
        yield from needs_of_operands(operands)
        yield from decorating_form(operands).needs


def _needs_of_scalar(type: ir.IntegerType | ir.FloatType, storage: str) -> Sequence[Need]:
    own = SCALAR_NEEDS.get(type.name if isinstance(type, ir.FloatType) else f"i{type.width}", ())
    if storage == MOVED and own and type.width <= 16 and type is not ir.bf16:
        stores = [SCALAR_NEEDS.get(f"{s}{type.width}") for s in spirv.enums.StorageClass.cases]
        return [own[0] + tuple(dict.fromkeys([needs[0][0] for needs in stores if needs]))]
    stored = SCALAR_NEEDS.get(f"{storage}{type.width}")
    return own if stored is None else stored + own * (type is ir.bf16)


def _needs_of_image(type: spirv.ImageType) -> Iterator[Need]:
    key = "Storage" * (type.sampler_use == "NoSampler") + type.dim
    layered = key + "Arrayed" * (type.arrayed == "Arrayed")
    width = str(type.element.width) if isinstance(type.element, ir.IntegerType) else ""
    for each in key, layered, key + type.sampling, layered + type.sampling, width:
        yield from IMAGE_NEEDS.get(each, ())
    yield from needs_of_case(spirv.enums.ImageFormat(type.format))
    yield from needs_of_type(type.element)


def _needs_of_type(type: ir.Type, storage: str) -> Iterator[Need]:
    parts, form = spirv.parts_of(type), None
    if storage == MOVED and parts:
        storage = ""  # an aggregate cannot be moved whole on the strength of a storage capability
    match type:
        case ir.IntegerType() | ir.FloatType():
            yield from _needs_of_scalar(type, storage)
        case spirv.PointerType(pointee, storage_class):
            yield from needs_of_type(pointee, storage_class)
            yield from needs_of_case(spirv.enums.StorageClass(storage_class))
            return
        case spirv.StructType(body, _, decorations):
            storage = "BufferBlock" if "BufferBlock" in dict(decorations) else storage
            for notes in decorations, *[member.decorations for member in body]:
                yield from needs_of_decorations(notes)
        case spirv.GeneralType(instruction, arguments, decorations):
            operands = with_kinds(type.form.operands, arguments)
            yield from needs_of_operands(each for each in operands if each.value not in parts)
            yield from needs_of_decorations(decorations)
            form = instruction
        case spirv.ImageType():
            yield from _needs_of_image(type)
        case spirv.SampledImageType(image):
            parts = [image]
        case spirv.MatrixType(_, column):
            parts, form = [column], "OpTypeMatrix"
        case spirv.RuntimeArrayType():
            form = "OpTypeRuntimeArray"
        case spirv.CooperativeMatrixType():
            parts, form, storage = [type.element], "OpTypeCooperativeMatrixKHR", ""
        case ir.RankedType():
            parts = [type.element]
    for part in parts:
        yield from needs_of_type(part, storage)
    yield from titled(form).needs if form else ()
    if isinstance(type, ir.VectorType) and type.size > 4:
        yield ("Vector16",)


@cache
def needs_of_type(type: ir.Type, storage: str = "") -> tuple[Need, ...]:
    """In a buffer, a narrow number needs leave to be stored rather than to be computed with."""
    return tuple(dict.fromkeys(_needs_of_type(type, storage)))


def declared_target(op: ir.Op) -> spirv.TargetEnv | None:
    """The environment of the nearest module, from `op` outwards, that has one."""
    for holder in (op, *op.ancestors()):
        if holder.is_symbol_table:
            if isinstance(found := holder.attributes.get(TARGET_KEY), spirv.TargetEnv):
                return found
    return None


class Environment:
    """All that a target offers. Without one, that is SPIR-V 1.0 with `Shader` alone."""

    def __init__(self, target: spirv.TargetEnv | None) -> None:
        vce = target.vce if target else spirv.VCE("v1.0", ("Shader",))
        listed = ANYWAY, vce.version, *vce.capabilities, *vce.extensions
        self._offered = {*listed, *(other for given in listed for other in implied_by(given))}

    def __contains__(self, feature: str) -> bool:
        return feature in self._offered

    def lacks(self, type: ir.Type, storage: str = "") -> Need | None:
        """The first thing that a type needs and the target does not offer."""
        return next(filter(None, map(self.unmet, needs_of_type(type, storage))), None)

    def unmet(self, need: Need) -> Need | None:
        """The need itself, or that of what would meet it, if the target falls short of it."""
        shortfall = need
        for feature in filter(self._offered.__contains__, need):
            further = next(filter(None, map(self.unmet, FEATURE_NEEDS.get(feature, ()))), None)
            if further is None:
                return None
            shortfall = further
        return shortfall

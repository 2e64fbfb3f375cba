"""The short enumerations, with the numbers that the binary format gives their cases."""

from irkit.dialects.spirv.enum_kinds import Choice, Mask, numbered


class AddressingModel(Choice, name="spirv.addressing_model"):
    cases = numbered("Logical Physical32 Physical64 PhysicalStorageBuffer64=5348")


class ImageArrayedInfo(Choice, name="spirv.image_arrayed_info"):
    cases = numbered("NonArrayed Arrayed")


class ClientAPI(Choice, name="spirv.client_api"):
    cases = numbered("Metal OpenCL Vulkan WebGPU Unknown=4294967295")


class ImageDepthInfo(Choice, name="spirv.image_depth_info"):
    cases = numbered("NoDepth IsDepth DepthUnknown")


class DeviceType(Choice, name="spirv.device_type"):
    cases = numbered("Other=3 IntegratedGPU=2 DiscreteGPU=1 CPU=0 Unknown=4294967295")


class Dim(Choice, name="spirv.dim"):
    cases = numbered("Dim1D Dim2D Dim3D Cube Rect Buffer SubpassData")


class ExecutionModel(Choice, name="spirv.execution_model"):
    cases = numbered(
        """Vertex TessellationControl TessellationEvaluation Geometry Fragment GLCompute Kernel
        TaskNV=5267 MeshNV RayGenerationKHR=5313 IntersectionKHR AnyHitKHR ClosestHitKHR MissKHR
        CallableKHR TaskEXT=5364 MeshEXT"""
    )


class FPFastMathMode(Mask, name="spirv.fastmath_mode"):
    cases = numbered(
        """NotNaN NotInf NSZ AllowRecip Fast AllowContractFastINTEL=16 AllowReassocINTEL"""
    )


class FPRoundingMode(Choice, name="spirv.fp_rounding_mode"):
    cases = numbered("RTE RTZ RTP RTN")


class FunctionControl(Mask, name="spirv.function_control"):
    cases = numbered("Inline DontInline Pure Const OptNoneINTEL=16")


class GroupOperation(Choice, name="spirv.group_operation"):
    cases = numbered(
        """Reduce InclusiveScan ExclusiveScan ClusteredReduce PartitionedReduceNV=6
        PartitionedInclusiveScanNV PartitionedExclusiveScanNV"""
    )


class LoadCacheControl(Choice, name="spirv.load_cache_control"):
    cases = numbered("Uncached Cached Streaming InvalidateAfterR ConstCached")


class StoreCacheControl(Choice, name="spirv.store_cache_control"):
    cases = numbered("Uncached WriteThrough WriteBack Streaming")


class ImageFormat(Choice, name="spirv.image_format"):
    cases = numbered(
        """Unknown Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rg32f Rg16f R11fG11fB10f R16f Rgba16
        Rgb10A2 Rg16 Rg8 R16 R8 Rgba16Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm Rgba32i Rgba16i
        Rgba8i R32i Rg32i Rg16i Rg8i R16i R8i Rgba32ui Rgba16ui Rgba8ui R32ui Rgb10a2ui Rg32ui
        Rg16ui Rg8ui R16ui R8ui R64ui R64i"""
    )


class ImageOperands(Mask, name="spirv.image_operands"):
    cases = numbered(
        """Bias Lod Grad ConstOffset Offset ConstOffsets Sample MinLod MakeTexelAvailable
        MakeTexelVisible NonPrivateTexel VolatileTexel SignExtend Offsets=16 ZeroExtend=13
        Nontemporal"""
    )


class CooperativeMatrixLayoutKHR(Choice, name="spirv.coop_matrix_layout_khr"):
    cases = numbered("RowMajor ColumnMajor")
    is_id = True
    summary = "valid SPIR-V Cooperative Matrix Layout (KHR)"


class CooperativeMatrixOperandsKHR(Mask, name="spirv.cooperative_matrix_operands_khr"):
    cases = numbered("ASigned BSigned CSigned ResultSigned AccSat")
    summary = "valid SPIR-V Cooperative Matrix Operands (KHR)"


class CooperativeMatrixUseKHR(Choice, name="spirv.coop_matrix_use_khr"):
    cases = numbered("MatrixA MatrixB MatrixAcc")
    summary = "valid SPIR-V Cooperative Matrix Use (KHR)"


class LinkageType(Choice, name="spirv.linkage_type"):
    cases = numbered("Export Import LinkOnceODR")


class LoopControl(Mask, name="spirv.loop_control"):
    cases = numbered(
        """Unroll DontUnroll DependencyInfinite DependencyLength MinIterations MaxIterations
        IterationMultiple PeelCount PartialCount InitiationIntervalINTEL=16 LoopCoalesceINTEL=20
        MaxConcurrencyINTEL=17 MaxInterleavingINTEL=21 DependencyArrayINTEL=18
        SpeculatedIterationsINTEL=22 PipelineEnableINTEL=19 NoFusionINTEL=23 LoopCountINTEL
        MaxReinvocationDelayINTEL"""
    )


class MemoryAccess(Mask, name="spirv.memory_access"):
    cases = numbered(
        """Volatile Aligned Nontemporal MakePointerAvailable MakePointerVisible NonPrivatePointer
        AliasScopeINTELMask=16 NoAliasINTELMask"""
    )


class MemoryModel(Choice, name="spirv.memory_model"):
    cases = numbered("Simple GLSL450 OpenCL Vulkan")


class MemorySemantics(Mask, name="spirv.memory_semantics"):
    cases = numbered(
        """Acquire=1 Release AcquireRelease SequentiallyConsistent UniformMemory=6 SubgroupMemory
        WorkgroupMemory CrossWorkgroupMemory AtomicCounterMemory ImageMemory OutputMemory
        MakeAvailable MakeVisible Volatile"""
    )
    is_id = True


class PackedVectorFormat(Choice, name="spirv.packed_vector_format"):
    cases = numbered("PackedVectorFormat4x8Bit")


class ImageSamplerUseInfo(Choice, name="spirv.image_sampler_use_info"):
    cases = numbered("SamplerUnknown NeedSampler NoSampler")


class ImageSamplingInfo(Choice, name="spirv.image_sampling_info"):
    cases = numbered("SingleSampled MultiSampled")


class Scope(Choice, name="spirv.scope"):
    cases = numbered("CrossDevice Device Workgroup Subgroup Invocation QueueFamily ShaderCallKHR")
    is_id = True


class SelectionControl(Mask, name="spirv.selection_control"):
    cases = numbered("Flatten DontFlatten")


class StorageClass(Choice, name="spirv.storage_class"):
    cases = numbered(
        """UniformConstant Input Uniform Output Workgroup CrossWorkgroup Private Function
        Generic PushConstant AtomicCounter Image StorageBuffer CallableDataKHR=5328
        IncomingCallableDataKHR RayPayloadKHR=5338 HitAttributeKHR IncomingRayPayloadKHR=5342
        ShaderRecordBufferKHR PhysicalStorageBuffer=5349 HitObjectAttributeNV=5385
        TaskPayloadWorkgroupEXT=5402 CodeSectionINTEL=5605 DeviceOnlyINTEL=5936 HostOnlyINTEL"""
    )


class Vendor(Choice, name="spirv.vendor"):
    cases = numbered(
        """AMD Apple ARM Broadcom Imagination Intel NVIDIA Qualcomm SwiftShader
        Unknown=4294967295"""
    )


class Version(Choice, name="spirv.version"):
    cases = numbered("v1.0 v1.1 v1.2 v1.3 v1.4 v1.5 v1.6")


# Only general ops and the disassembler use these, so they have no attribute syntax.


class AccessQualifier(Choice):
    cases = numbered("ReadOnly WriteOnly ReadWrite")


class FPDenormMode(Choice):
    cases = numbered("Preserve FlushToZero")


class FPEncoding(Choice):
    cases = numbered("BFloat16KHR")


class FPOperationMode(Choice):
    cases = numbered("IEEE ALT")


class FunctionParameterAttribute(Choice):
    cases = numbered(
        "Zext Sext ByVal Sret NoAlias NoCapture NoWrite NoReadWrite RuntimeAlignedINTEL=5940"
    )


class SamplerAddressingMode(Choice):
    cases = numbered("None ClampToEdge Clamp Repeat RepeatMirrored")


class SamplerFilterMode(Choice):
    cases = numbered("Nearest Linear")


class SourceLanguage(Choice):
    cases = numbered("Unknown ESSL GLSL OpenCL_C OpenCL_CPP HLSL CPP_for_OpenCL SYCL")

"""The operands that the cases of enumerations bring with them, and what they need of a device."""

PARAMETERS = {
    "ImageOperands": """
Bias Lod ConstOffset Offset ConstOffsets Sample MinLod MakeTexelAvailable MakeTexelVisible Offsets:
  id; Grad: id2;
""",
    "LoopControl": """
DependencyLength MinIterations MaxIterations IterationMultiple PeelCount PartialCount
  InitiationIntervalINTEL MaxConcurrencyINTEL DependencyArrayINTEL PipelineEnableINTEL
  LoopCoalesceINTEL MaxInterleavingINTEL SpeculatedIterationsINTEL LoopCountINTEL
  MaxReinvocationDelayINTEL: literal;
""",
    "MemoryAccess": """
Aligned: literal; MakePointerAvailable MakePointerVisible AliasScopeINTELMask NoAliasINTELMask: id;
""",
    "ExecutionMode": """
Invocations OutputVertices VecTypeHint SubgroupSize SubgroupsPerWorkgroup DenormPreserve
  DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ OutputPrimitivesEXT
  SharedLocalMemorySizeINTEL RoundingModeRTPINTEL RoundingModeRTNINTEL FloatingPointModeALTINTEL
  FloatingPointModeIEEEINTEL MaxWorkDimINTEL NumSIMDWorkitemsINTEL SchedulerTargetFmaxMhzINTEL
  StreamingInterfaceINTEL NamedBarrierCountINTEL: literal;
LocalSize LocalSizeHint MaxWorkgroupSizeINTEL: literal3; SubgroupsPerWorkgroupId: id;
LocalSizeId LocalSizeHintId: id3;
""",
    "Decoration": """
SpecId ArrayStride MatrixStride Stream Location Component Index Binding DescriptorSet Offset
  XfbBuffer XfbStride InputAttachmentIndex Alignment MaxByteOffset SecondaryViewportRelativeNV
  SIMTCallINTEL FuncParamIOKindINTEL GlobalVariableOffsetINTEL NumbanksINTEL BankwidthINTEL
  MaxPrivateCopiesINTEL MaxReplicatesINTEL ForcePow2DepthINTEL CacheSizeINTEL PrefetchINTEL
  InitiationIntervalINTEL MaxConcurrencyINTEL PipelineEnableINTEL BufferLocationINTEL
  IOPipeStorageINTEL: literal; BuiltIn: BuiltIn;
UniformId AlignmentId MaxByteOffsetId CounterBuffer AliasScopeINTEL NoAliasINTEL: id;
FuncParamAttr: FunctionParameterAttribute; FPRoundingMode: FPRoundingMode;
FPFastMathMode: FPFastMathMode; LinkageAttributes: string LinkageType;
ClobberINTEL UserSemantic UserTypeGOOGLE MemoryINTEL: string;
FunctionRoundingModeINTEL: literal FPRoundingMode; FunctionDenormModeINTEL: literal FPDenormMode;
MergeINTEL: string string; BankBitsINTEL: literal*; MathOpDSPModeINTEL: literal2;
FunctionFloatingPointModeINTEL: literal FPOperationMode;
CacheControlLoadINTEL: literal LoadCacheControl; CacheControlStoreINTEL: literal StoreCacheControl;
""",
}

NEEDS = {
    "ImageOperands": """
Bias: Shader; Offset ConstOffsets: ImageGatherExtended; MinLod: MinLod;
MakeTexelAvailable MakeTexelVisible NonPrivateTexel VolatileTexel: VulkanMemoryModel;
SignExtend ZeroExtend: v1.4; Nontemporal: v1.6;
""",
    "FPFastMathMode": "AllowContractFastINTEL AllowReassocINTEL: FPFastMathModeINTEL;",
    "LoopControl": """
DependencyInfinite DependencyLength: v1.1;
MinIterations MaxIterations IterationMultiple PeelCount PartialCount: v1.4;
InitiationIntervalINTEL MaxConcurrencyINTEL DependencyArrayINTEL PipelineEnableINTEL
  LoopCoalesceINTEL MaxInterleavingINTEL SpeculatedIterationsINTEL NoFusionINTEL LoopCountINTEL
  MaxReinvocationDelayINTEL: FPGALoopControlsINTEL;
""",
    "FunctionControl": "OptNoneINTEL: OptNoneINTEL;",
    "MemorySemantics": """
UniformMemory: Shader; AtomicCounterMemory: AtomicStorage;
OutputMemory MakeAvailable MakeVisible Volatile: VulkanMemoryModel;
""",
    "MemoryAccess": """
MakePointerAvailable MakePointerVisible NonPrivatePointer: VulkanMemoryModel;
AliasScopeINTELMask NoAliasINTELMask: MemoryAccessAliasingINTEL;
""",
    "ExecutionModel": """
Vertex Fragment GLCompute: Shader; TessellationControl TessellationEvaluation: Tessellation;
Geometry: Geometry; Kernel: Kernel; TaskNV MeshNV: MeshShadingNV;
RayGenerationKHR IntersectionKHR AnyHitKHR ClosestHitKHR MissKHR CallableKHR:
  RayTracingNV|RayTracingKHR; TaskEXT MeshEXT: MeshShadingEXT;
""",
    "AddressingModel": """
Physical32 Physical64: Addresses; PhysicalStorageBuffer64: PhysicalStorageBufferAddresses;
""",
    "MemoryModel": "Simple GLSL450: Shader; OpenCL: Kernel; Vulkan: VulkanMemoryModel;",
    "ExecutionMode": """
Invocations InputPoints InputLines InputLinesAdjacency InputTrianglesAdjacency OutputLineStrip
  OutputTriangleStrip: Geometry;
SpacingEqual SpacingFractionalEven SpacingFractionalOdd VertexOrderCw VertexOrderCcw PointMode Quads
  Isolines: Tessellation;
PixelCenterInteger OriginUpperLeft OriginLowerLeft EarlyFragmentTests DepthReplacing DepthGreater
  DepthLess DepthUnchanged: Shader; Xfb: TransformFeedback;
LocalSizeHint VecTypeHint ContractionOff: Kernel; Triangles: Geometry|Tessellation;
OutputVertices: Geometry|Tessellation|MeshShadingNV|MeshShadingEXT;
OutputPoints: Geometry|MeshShadingNV|MeshShadingEXT; Initializer Finalizer: Kernel v1.1;
SubgroupSize SubgroupsPerWorkgroup: SubgroupDispatch;
SubgroupsPerWorkgroupId: SubgroupDispatch v1.2; LocalSizeId: v1.2; LocalSizeHintId: Kernel v1.2;
SubgroupUniformControlFlowKHR: Shader SPV_KHR_subgroup_uniform_control_flow;
PostDepthCoverage: SampleMaskPostDepthCoverage; DenormPreserve: DenormPreserve;
DenormFlushToZero: DenormFlushToZero; SignedZeroInfNanPreserve: SignedZeroInfNanPreserve;
RoundingModeRTE: RoundingModeRTE; RoundingModeRTZ: RoundingModeRTZ;
EarlyAndLateFragmentTestsAMD: Shader SPV_AMD_shader_early_and_late_fragment_tests;
StencilRefReplacingEXT StencilRefUnchangedFrontAMD StencilRefGreaterFrontAMD StencilRefLessFrontAMD
  StencilRefUnchangedBackAMD StencilRefGreaterBackAMD StencilRefLessBackAMD: StencilExportEXT;
OutputLinesEXT OutputPrimitivesEXT OutputTrianglesEXT: MeshShadingNV|MeshShadingEXT;
DerivativeGroupQuadsNV: ComputeDerivativeGroupQuadsNV;
DerivativeGroupLinearNV: ComputeDerivativeGroupLinearNV;
PixelInterlockOrderedEXT PixelInterlockUnorderedEXT: FragmentShaderPixelInterlockEXT;
SampleInterlockOrderedEXT SampleInterlockUnorderedEXT: FragmentShaderSampleInterlockEXT;
ShadingRateInterlockOrderedEXT ShadingRateInterlockUnorderedEXT:
  FragmentShaderShadingRateInterlockEXT;
SharedLocalMemorySizeINTEL NamedBarrierCountINTEL: VectorComputeINTEL;
RoundingModeRTPINTEL RoundingModeRTNINTEL FloatingPointModeALTINTEL FloatingPointModeIEEEINTEL:
  RoundToInfinityINTEL;
MaxWorkgroupSizeINTEL MaxWorkDimINTEL NoGlobalOffsetINTEL: KernelAttributesINTEL;
NumSIMDWorkitemsINTEL SchedulerTargetFmaxMhzINTEL StreamingInterfaceINTEL:
  FPGAKernelAttributesINTEL;
""",
    "StorageClass": """
Uniform Output PushConstant: Shader; Private: Shader|VectorComputeINTEL; Generic: GenericPointer;
AtomicCounter: AtomicStorage;
StorageBuffer: Shader SPV_KHR_storage_buffer_storage_class|SPV_KHR_variable_pointers|v1.3;
CallableDataKHR IncomingCallableDataKHR RayPayloadKHR HitAttributeKHR IncomingRayPayloadKHR
  ShaderRecordBufferKHR: RayTracingNV|RayTracingKHR;
PhysicalStorageBuffer: PhysicalStorageBufferAddresses;
HitObjectAttributeNV: ShaderInvocationReorderNV; TaskPayloadWorkgroupEXT: MeshShadingEXT;
CodeSectionINTEL: FunctionPointersINTEL; DeviceOnlyINTEL HostOnlyINTEL: USMStorageClassesINTEL;
""",
    "ImageFormat": """
Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rgba32i Rgba16i Rgba8i R32i Rgba32ui Rgba16ui Rgba8ui R32ui:
  Shader;
Rg32f Rg16f R11fG11fB10f R16f Rgba16 Rgb10A2 Rg16 Rg8 R16 R8 Rgba16Snorm Rg16Snorm Rg8Snorm R16Snorm
  R8Snorm Rg32i Rg16i Rg8i R16i R8i Rgb10a2ui Rg32ui Rg16ui Rg8ui R16ui R8ui:
  StorageImageExtendedFormats; R64ui R64i: Int64ImageEXT;
""",
    "LinkageType": "Export Import: Linkage; LinkOnceODR: Linkage SPV_KHR_linkonce_odr;",
    "Decoration": """
RelaxedPrecision Block BufferBlock ArrayStride GLSLShared GLSLPacked NoPerspective Flat Centroid
  Invariant Location Component Index Binding DescriptorSet Offset NoContraction: Shader;
SpecId: Shader|Kernel; RowMajor ColMajor MatrixStride: Matrix;
CPacked Constant SaturatedConversion FuncParamAttr FPFastMathMode Alignment: Kernel;
Patch: Tessellation; Sample: SampleRateShading; Uniform: Shader|UniformDecoration;
UniformId: Shader|UniformDecoration v1.4; Stream: GeometryStreams;
XfbBuffer XfbStride: TransformFeedback; LinkageAttributes: Linkage;
InputAttachmentIndex: InputAttachment; MaxByteOffset: Addresses v1.1; AlignmentId: Kernel v1.2;
MaxByteOffsetId: Addresses v1.2;
NoSignedWrap NoUnsignedWrap: SPV_KHR_no_integer_wrap_decoration|v1.4;
ExplicitInterpAMD: SPV_AMD_shader_explicit_vertex_parameter;
OverrideCoverageNV: SampleMaskOverrideCoverageNV; PassthroughNV: GeometryShaderPassthroughNV;
ViewportRelativeNV: ShaderViewportMaskNV; SecondaryViewportRelativeNV: ShaderStereoViewNV;
PerPrimitiveEXT PerTaskNV: MeshShadingNV|MeshShadingEXT; PerViewNV: MeshShadingNV;
PerVertexKHR: FragmentBarycentricKHR; NonUniform: ShaderNonUniform;
RestrictPointer AliasedPointer: PhysicalStorageBufferAddresses;
HitObjectShaderRecordBufferNV: ShaderInvocationReorderNV;
BindlessSamplerNV BindlessImageNV BoundSamplerNV BoundImageNV: BindlessTextureNV;
SIMTCallINTEL VectorComputeVariableINTEL FuncParamIOKindINTEL VectorComputeFunctionINTEL
  StackCallINTEL GlobalVariableOffsetINTEL SingleElementVectorINTEL
  VectorComputeCallableFunctionINTEL MediaBlockIOINTEL: VectorComputeINTEL;
ReferencedIndirectlyINTEL: IndirectReferencesINTEL; ClobberINTEL SideEffectsINTEL: AsmINTEL;
CounterBuffer UserSemantic: SPV_GOOGLE_hlsl_functionality1|v1.4;
UserTypeGOOGLE: SPV_GOOGLE_user_type;
FunctionRoundingModeINTEL FunctionDenormModeINTEL FunctionFloatingPointModeINTEL:
  FunctionFloatControlINTEL;
RegisterINTEL MemoryINTEL NumbanksINTEL BankwidthINTEL MaxPrivateCopiesINTEL SinglepumpINTEL
  DoublepumpINTEL MaxReplicatesINTEL SimpleDualPortINTEL MergeINTEL BankBitsINTEL
  ForcePow2DepthINTEL: FPGAMemoryAttributesINTEL;
BurstCoalesceINTEL CacheSizeINTEL DontStaticallyCoalesceINTEL PrefetchINTEL:
  FPGAMemoryAccessesINTEL; StallEnableINTEL: FPGAClusterAttributesINTEL;
FuseLoopsInFunctionINTEL: LoopFuseINTEL; MathOpDSPModeINTEL: FPGADSPControlINTEL;
AliasScopeINTEL NoAliasINTEL: MemoryAccessAliasingINTEL;
InitiationIntervalINTEL MaxConcurrencyINTEL PipelineEnableINTEL:
  FPGAInvocationPipeliningAttributesINTEL; BufferLocationINTEL: FPGABufferLocationINTEL;
IOPipeStorageINTEL: IOPipesINTEL;
CacheControlLoadINTEL CacheControlStoreINTEL: CacheControlsINTEL;
""",
    "BuiltIn": """
Position PointSize VertexId InstanceId FragCoord PointCoord FrontFacing SampleMask FragDepth
  HelperInvocation VertexIndex InstanceIndex: Shader; ClipDistance: ClipDistance;
CullDistance: CullDistance;
PrimitiveId: Geometry|Tessellation|RayTracingNV|RayTracingKHR|MeshShadingNV|MeshShadingEXT;
InvocationId: Geometry|Tessellation;
Layer: Geometry|ShaderLayer|ShaderViewportIndexLayerEXT|MeshShadingNV|MeshShadingEXT;
ViewportIndex:
  MultiViewport|ShaderViewportIndex|ShaderViewportIndexLayerEXT|MeshShadingNV|MeshShadingEXT;
TessLevelOuter TessLevelInner TessCoord PatchVertices: Tessellation;
SampleId SamplePosition: SampleRateShading;
WorkDim GlobalSize EnqueuedWorkgroupSize GlobalOffset GlobalLinearId SubgroupMaxSize
  NumEnqueuedSubgroups: Kernel;
SubgroupSize SubgroupLocalInvocationId: Kernel|GroupNonUniform|SubgroupBallotKHR;
NumSubgroups SubgroupId: Kernel|GroupNonUniform;
CoreIDARM CoreCountARM CoreMaxIDARM WarpIDARM WarpMaxIDARM: CoreBuiltinsARM;
SubgroupEqMask SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask:
  SubgroupBallotKHR|GroupNonUniformBallot; BaseVertex BaseInstance: DrawParameters;
DrawIndex: DrawParameters|MeshShadingNV|MeshShadingEXT;
PrimitiveShadingRateKHR ShadingRateKHR: FragmentShadingRateKHR; DeviceIndex: DeviceGroup;
ViewIndex: MultiView;
BaryCoordNoPerspAMD BaryCoordNoPerspCentroidAMD BaryCoordNoPerspSampleAMD BaryCoordSmoothAMD
  BaryCoordSmoothCentroidAMD BaryCoordSmoothSampleAMD BaryCoordPullModelAMD:
  SPV_AMD_shader_explicit_vertex_parameter; FragStencilRefEXT: StencilExportEXT;
ViewportMaskNV: ShaderViewportMaskNV|MeshShadingNV;
SecondaryPositionNV SecondaryViewportMaskNV: ShaderStereoViewNV;
PositionPerViewNV ViewportMaskPerViewNV: PerViewAttributesNV|MeshShadingNV;
FullyCoveredEXT: FragmentFullyCoveredEXT;
TaskCountNV PrimitiveCountNV PrimitiveIndicesNV ClipDistancePerViewNV CullDistancePerViewNV
  LayerPerViewNV MeshViewCountNV MeshViewIndicesNV: MeshShadingNV;
BaryCoordKHR BaryCoordNoPerspKHR: FragmentBarycentricKHR;
FragSizeEXT FragInvocationCountEXT: FragmentDensityEXT;
PrimitivePointIndicesEXT PrimitiveLineIndicesEXT PrimitiveTriangleIndicesEXT CullPrimitiveEXT:
  MeshShadingEXT;
LaunchIdKHR LaunchSizeKHR WorldRayOriginKHR WorldRayDirectionKHR ObjectRayOriginKHR
  ObjectRayDirectionKHR RayTminKHR RayTmaxKHR InstanceCustomIndexKHR ObjectToWorldKHR
  WorldToObjectKHR HitKindKHR IncomingRayFlagsKHR: RayTracingNV|RayTracingKHR; HitTNV: RayTracingNV;
CurrentRayTimeNV: RayTracingMotionBlurNV; RayGeometryIndexKHR: RayTracingKHR;
WarpsPerSMNV SMCountNV WarpIDNV SMIDNV: ShaderSMBuiltinsNV; CullMaskKHR: RayCullMaskKHR;
""",
    "Scope": "QueueFamily: VulkanMemoryModel; ShaderCallKHR: RayTracingKHR;",
    "GroupOperation": """
Reduce InclusiveScan ExclusiveScan: Kernel|GroupNonUniformArithmetic|GroupNonUniformBallot;
ClusteredReduce: GroupNonUniformClustered;
PartitionedReduceNV PartitionedInclusiveScanNV PartitionedExclusiveScanNV:
  GroupNonUniformPartitionedNV;
""",
}

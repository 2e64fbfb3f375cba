"""The enumerations that grow with every extension of SPIR-V."""

from irkit.dialects.spirv.enum_kinds import Choice, numbered


class BuiltIn(Choice, name="spirv.built_in"):
    cases = numbered(
        """Position PointSize ClipDistance=3 CullDistance VertexId InstanceId PrimitiveId
        InvocationId Layer ViewportIndex TessLevelOuter TessLevelInner TessCoord PatchVertices
        FragCoord PointCoord FrontFacing SampleId SamplePosition SampleMask FragDepth=22
        HelperInvocation NumWorkgroups WorkgroupSize WorkgroupId LocalInvocationId
        GlobalInvocationId LocalInvocationIndex WorkDim GlobalSize EnqueuedWorkgroupSize
        GlobalOffset GlobalLinearId SubgroupSize=36 SubgroupMaxSize NumSubgroups
        NumEnqueuedSubgroups SubgroupId SubgroupLocalInvocationId VertexIndex InstanceIndex
        CoreIDARM=4160 CoreCountARM CoreMaxIDARM WarpIDARM WarpMaxIDARM SubgroupEqMask=4416
        SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask BaseVertex=4424 BaseInstance
        DrawIndex PrimitiveShadingRateKHR=4432 DeviceIndex=4438 ViewIndex=4440
        ShadingRateKHR=4444 BaryCoordNoPerspAMD=4992 BaryCoordNoPerspCentroidAMD
        BaryCoordNoPerspSampleAMD BaryCoordSmoothAMD BaryCoordSmoothCentroidAMD
        BaryCoordSmoothSampleAMD BaryCoordPullModelAMD FragStencilRefEXT=5014
        ViewportMaskNV=5253 SecondaryPositionNV=5257 SecondaryViewportMaskNV
        PositionPerViewNV=5261 ViewportMaskPerViewNV FullyCoveredEXT=5264 TaskCountNV=5274
        PrimitiveCountNV PrimitiveIndicesNV ClipDistancePerViewNV CullDistancePerViewNV
        LayerPerViewNV MeshViewCountNV MeshViewIndicesNV BaryCoordKHR=5286 BaryCoordNoPerspKHR
        FragSizeEXT=5292 FragInvocationCountEXT PrimitivePointIndicesEXT PrimitiveLineIndicesEXT
        PrimitiveTriangleIndicesEXT CullPrimitiveEXT=5299 LaunchIdKHR=5319 LaunchSizeKHR
        WorldRayOriginKHR WorldRayDirectionKHR ObjectRayOriginKHR ObjectRayDirectionKHR
        RayTminKHR RayTmaxKHR InstanceCustomIndexKHR ObjectToWorldKHR=5330 WorldToObjectKHR
        HitTNV HitKindKHR CurrentRayTimeNV IncomingRayFlagsKHR=5351 RayGeometryIndexKHR
        WarpsPerSMNV=5374 SMCountNV WarpIDNV SMIDNV CullMaskKHR=6021"""
    )


class Capability(Choice, name="spirv.capability"):
    cases = numbered(
        """Matrix Shader Geometry Tessellation Addresses Linkage Kernel Vector16 Float16Buffer
        Float16 Float64 Int64 Int64Atomics ImageBasic ImageReadWrite ImageMipmap Pipes=17 Groups
        DeviceEnqueue LiteralSampler AtomicStorage Int16 TessellationPointSize GeometryPointSize
        ImageGatherExtended StorageImageMultisample=27 UniformBufferArrayDynamicIndexing
        SampledImageArrayDynamicIndexing StorageBufferArrayDynamicIndexing
        StorageImageArrayDynamicIndexing ClipDistance CullDistance ImageCubeArray
        SampleRateShading ImageRect SampledRect GenericPointer Int8 InputAttachment
        SparseResidency MinLod Sampled1D Image1D SampledCubeArray SampledBuffer ImageBuffer
        ImageMSArray StorageImageExtendedFormats ImageQuery DerivativeControl
        InterpolationFunction TransformFeedback GeometryStreams StorageImageReadWithoutFormat
        StorageImageWriteWithoutFormat MultiViewport SubgroupDispatch NamedBarrier PipeStorage
        GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot
        GroupNonUniformShuffle GroupNonUniformShuffleRelative GroupNonUniformClustered
        GroupNonUniformQuad ShaderLayer ShaderViewportIndex UniformDecoration
        CoreBuiltinsARM=4165 TensorsARM=4174 StorageTensorArrayDynamicIndexingEXT
        StorageTensorArrayNonUniformIndexingEXT GraphARM=4191 FragmentShadingRateKHR=4422
        SubgroupBallotKHR DrawParameters=4427 WorkgroupMemoryExplicitLayoutKHR
        WorkgroupMemoryExplicitLayout8BitAccessKHR WorkgroupMemoryExplicitLayout16BitAccessKHR
        SubgroupVoteKHR StorageBuffer16BitAccess=4433 StorageUniform16 StoragePushConstant16
        StorageInputOutput16 DeviceGroup MultiView=4439 VariablePointersStorageBuffer=4441
        VariablePointers AtomicStorageOps=4445 SampleMaskPostDepthCoverage=4447
        StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8
        DenormPreserve=4464 DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE
        RoundingModeRTZ RayQueryProvisionalKHR=4471 RayQueryKHR
        RayTraversalPrimitiveCullingKHR=4478 RayTracingKHR Float16ImageAMD=5008
        ImageGatherBiasLodAMD FragmentMaskAMD StencilExportEXT=5013 ImageReadWriteLodAMD=5015
        Int64ImageEXT ShaderClockKHR=5055 BFloat16TypeKHR=5116 BFloat16DotProductKHR
        BFloat16CooperativeMatrixKHR SampleMaskOverrideCoverageNV=5249
        GeometryShaderPassthroughNV=5251 ShaderViewportIndexLayerEXT=5254 ShaderViewportMaskNV
        ShaderStereoViewNV=5259 PerViewAttributesNV FragmentFullyCoveredEXT=5265 MeshShadingNV
        ImageFootprintNV=5282 MeshShadingEXT FragmentBarycentricKHR
        ComputeDerivativeGroupQuadsNV=5288 FragmentDensityEXT=5291
        GroupNonUniformPartitionedNV=5297 ShaderNonUniform=5301 RuntimeDescriptorArray
        InputAttachmentArrayDynamicIndexing UniformTexelBufferArrayDynamicIndexing
        StorageTexelBufferArrayDynamicIndexing UniformBufferArrayNonUniformIndexing
        SampledImageArrayNonUniformIndexing StorageBufferArrayNonUniformIndexing
        StorageImageArrayNonUniformIndexing InputAttachmentArrayNonUniformIndexing
        UniformTexelBufferArrayNonUniformIndexing StorageTexelBufferArrayNonUniformIndexing
        RayTracingNV=5340 RayTracingMotionBlurNV VulkanMemoryModel=5345
        VulkanMemoryModelDeviceScope PhysicalStorageBufferAddresses
        ComputeDerivativeGroupLinearNV=5350 RayTracingProvisionalKHR=5353
        CooperativeMatrixNV=5357 FragmentShaderSampleInterlockEXT=5363
        FragmentShaderShadingRateInterlockEXT=5372 ShaderSMBuiltinsNV
        FragmentShaderPixelInterlockEXT=5378 DemoteToHelperInvocation
        RayTracingOpacityMicromapEXT=5381 ShaderInvocationReorderNV=5383 BindlessTextureNV=5390
        SubgroupShuffleINTEL=5568 SubgroupBufferBlockIOINTEL SubgroupImageBlockIOINTEL
        SubgroupImageMediaBlockIOINTEL=5579 RoundToInfinityINTEL=5582 FloatingPointModeINTEL
        IntegerFunctions2INTEL FunctionPointersINTEL=5603 IndirectReferencesINTEL AsmINTEL=5606
        AtomicFloat32MinMaxEXT=5612 AtomicFloat64MinMaxEXT AtomicFloat16MinMaxEXT=5616
        VectorComputeINTEL VectorAnyINTEL=5619 ExpectAssumeKHR=5629
        SubgroupAvcMotionEstimationINTEL=5696 SubgroupAvcMotionEstimationIntraINTEL
        SubgroupAvcMotionEstimationChromaINTEL VariableLengthArrayINTEL=5817
        FunctionFloatControlINTEL=5821 FPGAMemoryAttributesINTEL=5824 FPFastMathModeINTEL=5837
        ArbitraryPrecisionIntegersINTEL=5844 ArbitraryPrecisionFloatingPointINTEL
        UnstructuredLoopControlsINTEL=5886 FPGALoopControlsINTEL=5888 KernelAttributesINTEL=5892
        FPGAKernelAttributesINTEL=5897 FPGAMemoryAccessesINTEL FPGAClusterAttributesINTEL=5904
        LoopFuseINTEL=5906 FPGADSPControlINTEL=5908 MemoryAccessAliasingINTEL=5910
        FPGAInvocationPipeliningAttributesINTEL=5916 FPGABufferLocationINTEL=5920
        ArbitraryPrecisionFixedPointINTEL=5922 USMStorageClassesINTEL=5935
        RuntimeAlignedAttributeINTEL=5939 IOPipesINTEL=5943 BlockingPipesALTERA=5945
        FPGARegINTEL=5948 DotProductInputAll=6016 DotProductInput4x8Bit
        DotProductInput4x8BitPacked DotProduct RayCullMaskKHR CooperativeMatrixKHR=6022
        ReplicatedCompositesEXT=6024 BitInstructions GroupNonUniformRotateKHR
        AtomicFloat32AddEXT=6033 AtomicFloat64AddEXT LongConstantCompositeINTEL=6089
        OptNoneINTEL=6094 AtomicFloat16AddEXT DebugInfoModuleINTEL=6114 Bfloat16ConversionINTEL
        SplitBarrierINTEL=6141 GroupUniformArithmeticKHR=6400 TensorFloat32RoundingINTEL=6425
        CacheControlsINTEL=6441"""
    )


class Decoration(Choice, name="spirv.decoration"):
    cases = numbered(
        """RelaxedPrecision SpecId Block BufferBlock RowMajor ColMajor ArrayStride MatrixStride
        GLSLShared GLSLPacked CPacked BuiltIn NoPerspective=13 Flat Patch Centroid Sample
        Invariant Restrict Aliased Volatile Constant Coherent NonWritable NonReadable Uniform
        UniformId SaturatedConversion Stream Location Component Index Binding DescriptorSet
        Offset XfbBuffer XfbStride FuncParamAttr FPRoundingMode FPFastMathMode LinkageAttributes
        NoContraction InputAttachmentIndex Alignment MaxByteOffset AlignmentId MaxByteOffsetId
        NoSignedWrap=4469 NoUnsignedWrap ExplicitInterpAMD=4999 OverrideCoverageNV=5248
        PassthroughNV=5250 ViewportRelativeNV=5252 SecondaryViewportRelativeNV=5256
        PerPrimitiveEXT=5271 PerViewNV PerTaskNV PerVertexKHR=5285 NonUniform=5300
        RestrictPointer=5355 AliasedPointer HitObjectShaderRecordBufferNV=5386
        BindlessSamplerNV=5398 BindlessImageNV BoundSamplerNV BoundImageNV SIMTCallINTEL=5599
        ReferencedIndirectlyINTEL=5602 ClobberINTEL=5607 SideEffectsINTEL
        VectorComputeVariableINTEL=5624 FuncParamIOKindINTEL VectorComputeFunctionINTEL
        StackCallINTEL GlobalVariableOffsetINTEL CounterBuffer=5634 UserSemantic UserTypeGOOGLE
        FunctionRoundingModeINTEL=5822 FunctionDenormModeINTEL RegisterINTEL=5825 MemoryINTEL
        NumbanksINTEL BankwidthINTEL MaxPrivateCopiesINTEL SinglepumpINTEL DoublepumpINTEL
        MaxReplicatesINTEL SimpleDualPortINTEL MergeINTEL BankBitsINTEL ForcePow2DepthINTEL
        BurstCoalesceINTEL=5899 CacheSizeINTEL DontStaticallyCoalesceINTEL PrefetchINTEL
        StallEnableINTEL=5905 FuseLoopsInFunctionINTEL=5907 MathOpDSPModeINTEL=5909
        AliasScopeINTEL=5914 NoAliasINTEL InitiationIntervalINTEL=5917 MaxConcurrencyINTEL
        PipelineEnableINTEL BufferLocationINTEL=5921 IOPipeStorageINTEL=5944
        FunctionFloatingPointModeINTEL=6080 SingleElementVectorINTEL=6085
        VectorComputeCallableFunctionINTEL=6087 MediaBlockIOINTEL=6140
        CacheControlLoadINTEL=6442 CacheControlStoreINTEL"""
    )


class ExecutionMode(Choice, name="spirv.execution_mode"):
    cases = numbered(
        """Invocations SpacingEqual SpacingFractionalEven SpacingFractionalOdd VertexOrderCw
        VertexOrderCcw PixelCenterInteger OriginUpperLeft OriginLowerLeft EarlyFragmentTests
        PointMode Xfb DepthReplacing DepthGreater=14 DepthLess DepthUnchanged LocalSize
        LocalSizeHint InputPoints InputLines InputLinesAdjacency Triangles
        InputTrianglesAdjacency Quads Isolines OutputVertices OutputPoints OutputLineStrip
        OutputTriangleStrip VecTypeHint ContractionOff Initializer=33 Finalizer SubgroupSize
        SubgroupsPerWorkgroup SubgroupsPerWorkgroupId LocalSizeId LocalSizeHintId
        SubgroupUniformControlFlowKHR=4421 PostDepthCoverage=4446 DenormPreserve=4459
        DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ
        EarlyAndLateFragmentTestsAMD=5017 StencilRefReplacingEXT=5027
        StencilRefUnchangedFrontAMD=5079 StencilRefGreaterFrontAMD StencilRefLessFrontAMD
        StencilRefUnchangedBackAMD StencilRefGreaterBackAMD StencilRefLessBackAMD
        OutputLinesEXT=5269 OutputPrimitivesEXT DerivativeGroupQuadsNV=5289
        DerivativeGroupLinearNV OutputTrianglesEXT=5298 PixelInterlockOrderedEXT=5366
        PixelInterlockUnorderedEXT SampleInterlockOrderedEXT SampleInterlockUnorderedEXT
        ShadingRateInterlockOrderedEXT ShadingRateInterlockUnorderedEXT
        SharedLocalMemorySizeINTEL=5618 RoundingModeRTPINTEL=5620 RoundingModeRTNINTEL
        FloatingPointModeALTINTEL FloatingPointModeIEEEINTEL MaxWorkgroupSizeINTEL=5893
        MaxWorkDimINTEL NoGlobalOffsetINTEL NumSIMDWorkitemsINTEL
        SchedulerTargetFmaxMhzINTEL=5903 StreamingInterfaceINTEL=6154
        NamedBarrierCountINTEL=6417"""
    )


class Extension(Choice, name="spirv.ext"):
    cases = numbered(
        """SPV_KHR_16bit_storage SPV_KHR_8bit_storage SPV_KHR_device_group SPV_KHR_float_controls
        SPV_KHR_physical_storage_buffer SPV_KHR_multiview SPV_KHR_no_integer_wrap_decoration
        SPV_KHR_post_depth_coverage SPV_KHR_shader_atomic_counter_ops SPV_KHR_shader_ballot
        SPV_KHR_shader_clock SPV_KHR_shader_draw_parameters SPV_KHR_storage_buffer_storage_class
        SPV_KHR_subgroup_vote SPV_KHR_variable_pointers SPV_KHR_vulkan_memory_model
        SPV_KHR_expect_assume SPV_KHR_integer_dot_product SPV_KHR_bit_instructions
        SPV_KHR_fragment_shading_rate SPV_KHR_workgroup_memory_explicit_layout SPV_KHR_ray_query
        SPV_KHR_ray_tracing SPV_KHR_subgroup_uniform_control_flow SPV_KHR_linkonce_odr
        SPV_KHR_fragment_shader_barycentric SPV_KHR_ray_cull_mask
        SPV_KHR_uniform_group_instructions SPV_KHR_subgroup_rotate SPV_KHR_non_semantic_info
        SPV_KHR_terminate_invocation SPV_KHR_cooperative_matrix SPV_KHR_bfloat16
        SPV_EXT_demote_to_helper_invocation SPV_EXT_descriptor_indexing
        SPV_EXT_fragment_fully_covered SPV_EXT_fragment_invocation_density
        SPV_EXT_fragment_shader_interlock SPV_EXT_physical_storage_buffer
        SPV_EXT_shader_stencil_export SPV_EXT_shader_viewport_index_layer
        SPV_EXT_shader_atomic_float_add SPV_EXT_shader_atomic_float_min_max
        SPV_EXT_shader_image_int64 SPV_EXT_shader_atomic_float16_add SPV_EXT_mesh_shader
        SPV_EXT_replicated_composites SPV_ARM_tensors SPV_ARM_graph
        SPV_AMD_gpu_shader_half_float_fetch SPV_AMD_shader_ballot
        SPV_AMD_shader_explicit_vertex_parameter SPV_AMD_shader_fragment_mask
        SPV_AMD_shader_image_load_store_lod SPV_AMD_texture_gather_bias_lod
        SPV_AMD_shader_early_and_late_fragment_tests SPV_GOOGLE_decorate_string
        SPV_GOOGLE_hlsl_functionality1 SPV_GOOGLE_user_type
        SPV_INTEL_device_side_avc_motion_estimation SPV_INTEL_media_block_io
        SPV_INTEL_shader_integer_functions2 SPV_INTEL_subgroups SPV_INTEL_vector_compute
        SPV_INTEL_float_controls2 SPV_INTEL_function_pointers SPV_INTEL_inline_assembly
        SPV_INTEL_variable_length_array SPV_INTEL_fpga_memory_attributes
        SPV_INTEL_unstructured_loop_controls SPV_INTEL_fpga_loop_controls
        SPV_INTEL_arbitrary_precision_integers SPV_INTEL_arbitrary_precision_floating_point
        SPV_INTEL_kernel_attributes SPV_INTEL_fpga_memory_accesses
        SPV_INTEL_fpga_cluster_attributes SPV_INTEL_loop_fuse SPV_INTEL_fpga_buffer_location
        SPV_INTEL_arbitrary_precision_fixed_point SPV_INTEL_usm_storage_classes
        SPV_INTEL_io_pipes SPV_ALTERA_blocking_pipes SPV_INTEL_fpga_reg
        SPV_INTEL_long_constant_composite SPV_INTEL_optnone SPV_INTEL_debug_module
        SPV_INTEL_fp_fast_math_mode SPV_INTEL_memory_access_aliasing SPV_INTEL_split_barrier
        SPV_INTEL_bfloat16_conversion SPV_INTEL_cache_controls
        SPV_INTEL_tensor_float32_conversion SPV_NV_compute_shader_derivatives
        SPV_NV_cooperative_matrix SPV_NV_fragment_shader_barycentric
        SPV_NV_geometry_shader_passthrough SPV_NV_ray_tracing
        SPV_NV_sample_mask_override_coverage SPV_NV_shader_image_footprint
        SPV_NV_shader_sm_builtins SPV_NV_shader_subgroup_partitioned SPV_NV_shading_rate
        SPV_NV_stereo_view_rendering SPV_NV_viewport_array2 SPV_NV_bindless_texture
        SPV_NV_ray_tracing_motion_blur SPV_NVX_multiview_per_view_attributes
        SPV_AMD_gcn_shader SPV_AMD_shader_trinary_minmax SPV_ARM_core_builtins
        SPV_EXT_opacity_micromap SPV_INTEL_blocking_pipes SPV_INTEL_fpga_dsp_control
        SPV_INTEL_fpga_invocation_pipelining_attributes SPV_INTEL_runtime_aligned
        SPV_NV_mesh_shader SPV_NV_shader_invocation_reorder"""
    )

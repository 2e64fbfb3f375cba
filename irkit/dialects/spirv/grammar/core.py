"""The instructions of the specification, and of its KHR and EXT extensions."""

INSTRUCTIONS = """
[] Nop FunctionEnd=56 Return=253 Unreachable=255 NoLine=317:;
  Undef=1 ConstantTrue=41 ConstantFalse ConstantNull=46 SpecConstantTrue=48 SpecConstantFalse
    FunctionParameter=55: value; SourceContinued=2 SourceExtension=4 Extension=10: string;
  Source=3: SourceLanguage literal id? string?; Name=5: id string; MemberName=6: id literal string;
  String=7 ExtInstImport=11: result string; Line=8: id literal2; ExtInst=12: value id extended id*;
  MemoryModel=14: AddressingModel MemoryModel; EntryPoint=15: ExecutionModel id string id*;
  ExecutionMode=16: id ExecutionMode; Capability=17: Capability;
  TypeVoid=19 TypeBool TypeSampler=26 DecorationGroup=73 Label=248: result;
  TypeInt=21: result literal2; TypeFloat=22: result literal FPEncoding?;
  TypeVector=23: result id literal;
  TypeImage=25: result id Dim literal4 ImageFormat AccessQualifier?; TypeSampledImage=27: result id;
  TypeArray=28: result id2; TypeStruct=30: result id*; TypePointer=32: result StorageClass id;
  TypeFunction=33: result id id*; Constant=43 SpecConstant=50: value number;
  ConstantComposite=44 SpecConstantComposite=51 CompositeConstruct=80 Phi=245: value id*;
  SpecConstantOp=52: value opcode; Function=54: value FunctionControl id;
  FunctionCall=57 AccessChain=65 InBoundsAccessChain: value id id*;
  Variable=59: value StorageClass id?;
  ImageTexelPointer=60 VectorInsertDynamic=78 Select=169 AtomicLoad=227 AtomicIIncrement=232
    AtomicIDecrement: value id3; Load=61: value id MemoryAccess?; Store=62: id2 MemoryAccess?;
  CopyMemory=63: id2 MemoryAccess? MemoryAccess?; Decorate=71: id Decoration;
  MemberDecorate=72: id literal Decoration; GroupDecorate=74: id id*;
  GroupMemberDecorate=75: id member*;
  VectorExtractDynamic=77 SampledImage=86 IAdd=128 FAdd ISub FSub IMul FMul UDiv SDiv FDiv UMod SRem
    SMod FRem FMod VectorTimesScalar Dot=148 IAddCarry ISubBorrow UMulExtended SMulExtended
    LogicalEqual=164 LogicalNotEqual LogicalOr LogicalAnd IEqual=170 INotEqual UGreaterThan
    SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThan SLessThan ULessThanEqual
    SLessThanEqual FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan FUnordLessThan
    FOrdGreaterThan FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual
    FUnordGreaterThanEqual ShiftRightLogical=194 ShiftRightArithmetic ShiftLeftLogical BitwiseOr
    BitwiseXor BitwiseAnd: value id2; VectorShuffle=79 CompositeInsert=82: value id2 literal*;
  CompositeExtract=81: value id literal*;
  CopyObject=83 Image=100 ConvertFToU=109 ConvertFToS ConvertSToF ConvertUToF UConvert SConvert
    FConvert QuantizeToF16 Bitcast=124 SNegate=126 FNegate Any=154 All IsNan IsInf LogicalNot=168
    Not=200 BitCount=205: value id; ImageSampleExplicitLod=88: value id2 ImageOperands;
  ImageFetch=95 ImageRead=98: value id2 ImageOperands?; ImageWrite=99: id3 ImageOperands?;
  ControlBarrier=224: id3; MemoryBarrier=225: id2; AtomicStore=228: id4;
  AtomicExchange=229 AtomicIAdd=234 AtomicISub AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd
    AtomicOr AtomicXor: value id4; AtomicCompareExchange=230: value id6;
  LoopMerge=246: id2 LoopControl; SelectionMerge=247: id SelectionControl;
  Branch=249 ReturnValue=254: id; BranchConditional=250: id3 literal*; Switch=251: id2 case*;
[Matrix] TypeMatrix=24: result id literal; Transpose=84: value id;
  MatrixTimesScalar=143 VectorTimesMatrix MatrixTimesVector MatrixTimesMatrix OuterProduct: value
    id2;
[Shader] TypeRuntimeArray=29: result id; ArrayLength=68: value id literal;
  ImageSampleImplicitLod=87 ImageSampleProjImplicitLod=91: value id2 ImageOperands?;
  ImageSampleDrefImplicitLod=89 ImageSampleProjDrefImplicitLod=93 ImageGather=96 ImageDrefGather:
    value id3 ImageOperands?;
  ImageSampleDrefExplicitLod=90 ImageSampleProjDrefExplicitLod=94: value id3 ImageOperands;
  ImageSampleProjExplicitLod=92: value id2 ImageOperands; DPdx=207 DPdy Fwidth: value id; Kill=252:;
[Kernel] TypeOpaque=31: result string; TypeEvent=34: result;
  GenericPtrMemSemantics=69 ImageQueryFormat=101 ImageQueryOrder SatConvertSToU=118 SatConvertUToS
    PtrCastToGeneric=121 GenericCastToPtr IsFinite=158 IsNormal SignBitSet: value id;
  GenericCastToPtrExplicit=123: value id StorageClass;
  LessOrGreater=161 Ordered Unordered: value id2;
  AtomicCompareExchangeWeak=231 GroupAsyncCopy=259: value id6;
  LifetimeStart=256 LifetimeStop: id literal; GroupWaitEvents=260 AtomicFlagClear=319: id3;
  AtomicFlagTestAndSet=318: value id3;
[DeviceEnqueue] TypeDeviceEvent=35 TypeQueue=37: result;
  EnqueueMarker=291 GetKernelWorkGroupSize=295 GetKernelPreferredWorkGroupSizeMultiple: value id4;
  EnqueueKernel=292: value id10 id*;
  GetKernelNDrangeSubGroupCount=293 GetKernelNDrangeMaxSubGroupSize: value id5;
  RetainEvent=297 ReleaseEvent: id; CreateUserEvent=299 GetDefaultQueue=303: value;
  IsValidEvent=300: value id; SetUserEventStatus=301: id2; CaptureEventProfilingInfo=302: id3;
  BuildNDRange=304: value id3;
[Pipes] TypeReserveId=36: result; TypePipe=38: result AccessQualifier;
  ReadPipe=274 WritePipe ReserveReadPipePackets=278 ReserveWritePipePackets: value id4;
  ReservedReadPipe=276 ReservedWritePipe: value id6; CommitReadPipe=280 CommitWritePipe: id4;
  IsValidReserveId=282: value id; GetNumPipePackets=283 GetMaxPipePackets: value id3;
  GroupReserveReadPipePackets=285 GroupReserveWritePipePackets: value id5;
  GroupCommitReadPipe=287 GroupCommitWritePipe: id5;
[Addresses|PhysicalStorageBufferAddresses] TypeForwardPointer=39: id StorageClass;
  ConvertPtrToU=117 ConvertUToPtr=120: value id;
[LiteralSampler] ConstantSampler=45: value SamplerAddressingMode literal SamplerFilterMode;
[Addresses] CopyMemorySized=64: id3 MemoryAccess? MemoryAccess?;
  InBoundsPtrAccessChain=70: value id2 id*;
[Addresses|VariablePointers|VariablePointersStorageBuffer|PhysicalStorageBufferAddresses]
  PtrAccessChain=67: value id2 id*;
[Kernel|ImageQuery] ImageQuerySizeLod=103: value id2;
  ImageQuerySize=104 ImageQueryLevels=106 ImageQuerySamples: value id;
[ImageQuery] ImageQueryLod=105: value id2;
[Shader|BitInstructions] BitFieldInsert=201: value id4;
  BitFieldSExtract=202 BitFieldUExtract: value id3; BitReverse=204: value id;
[DerivativeControl] DPdxFine=210 DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse: value id;
[Geometry] EmitVertex=218 EndPrimitive:;
[GeometryStreams] EmitStreamVertex=220 EndStreamPrimitive: id;
[Groups] GroupAll=261 GroupAny: value id2; GroupBroadcast=263: value id3;
  GroupIAdd=264 GroupFAdd GroupFMin GroupUMin GroupSMin GroupFMax GroupUMax GroupSMax
    GroupIAddNonUniformAMD=5000 GroupFAddNonUniformAMD GroupFMinNonUniformAMD GroupUMinNonUniformAMD
    GroupSMinNonUniformAMD GroupFMaxNonUniformAMD GroupUMaxNonUniformAMD GroupSMaxNonUniformAMD:
    value id GroupOperation id;
[SparseResidency]
  ImageSparseSampleImplicitLod=305 ImageSparseSampleProjImplicitLod=309 ImageSparseFetch=313
    ImageSparseRead=320: value id2 ImageOperands?;
  ImageSparseSampleExplicitLod=306 ImageSparseSampleProjExplicitLod=310: value id2 ImageOperands;
  ImageSparseSampleDrefImplicitLod=307 ImageSparseSampleProjDrefImplicitLod=311
    ImageSparseGather=314 ImageSparseDrefGather: value id3 ImageOperands?;
  ImageSparseSampleDrefExplicitLod=308 ImageSparseSampleProjDrefExplicitLod=312: value id3
    ImageOperands; ImageSparseTexelsResident=316: value id;
[Addresses v1.1] SizeOf=321: value id;
[PipeStorage] TypePipeStorage=322: result; ConstantPipeStorage=323: value literal3;
  CreatePipeFromPipeStorage=324: value id;
[SubgroupDispatch] GetKernelLocalSizeForSubgroupCount=325: value id5;
  GetKernelMaxNumSubgroups=326: value id4;
[NamedBarrier] TypeNamedBarrier=327: result; NamedBarrierInitialize=328: value id;
  MemoryNamedBarrier=329: id3;
[v1.1] ModuleProcessed=330: string;
[v1.2] ExecutionModeId=331: id ExecutionMode;
[SPV_GOOGLE_hlsl_functionality1|v1.2] DecorateId=332: id Decoration;
[GroupNonUniform] GroupNonUniformElect=333: value id;
[GroupNonUniformVote] GroupNonUniformAll=334 GroupNonUniformAny GroupNonUniformAllEqual: value id2;
[GroupNonUniformBallot] GroupNonUniformBroadcast=337 GroupNonUniformBallotBitExtract=341: value id3;
  GroupNonUniformBroadcastFirst=338 GroupNonUniformBallot GroupNonUniformInverseBallot
    GroupNonUniformBallotFindLSB=343 GroupNonUniformBallotFindMSB: value id2;
  GroupNonUniformBallotBitCount=342: value id GroupOperation id;
[GroupNonUniformShuffle] GroupNonUniformShuffle=345 GroupNonUniformShuffleXor: value id3;
[GroupNonUniformShuffleRelative] GroupNonUniformShuffleUp=347 GroupNonUniformShuffleDown: value id3;
[GroupNonUniformArithmetic|GroupNonUniformClustered|GroupNonUniformPartitionedNV v1.3]
  GroupNonUniformIAdd=349 GroupNonUniformFAdd GroupNonUniformIMul GroupNonUniformFMul
    GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin GroupNonUniformSMax
    GroupNonUniformUMax GroupNonUniformFMax GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr
    GroupNonUniformBitwiseXor GroupNonUniformLogicalAnd GroupNonUniformLogicalOr
    GroupNonUniformLogicalXor: value id GroupOperation id id?;
[GroupNonUniformQuad] GroupNonUniformQuadBroadcast=365 GroupNonUniformQuadSwap: value id3;
[v1.4] CopyLogical=400: value id; PtrEqual=401 PtrNotEqual: value id2;
[Addresses|VariablePointers|VariablePointersStorageBuffer v1.4] PtrDiff=403: value id2;
[Shader SPV_KHR_terminate_invocation|v1.6] TerminateInvocation=4416:;
[SubgroupBallotKHR] SubgroupBallotKHR=4421 SubgroupFirstInvocationKHR: value id;
  SubgroupReadInvocationKHR=4432: value id2;
[SubgroupVoteKHR] SubgroupAllKHR=4428 SubgroupAnyKHR SubgroupAllEqualKHR: value id;
[GroupNonUniformRotateKHR] GroupNonUniformRotateKHR=4431: value id3 id?;
[RayTracingKHR] TraceRayKHR=4445: id11; ExecuteCallableKHR=4446: id2;
  IgnoreIntersectionKHR=4448 TerminateRayKHR:;
[RayTracingKHR|RayQueryKHR] ConvertUToAccelerationStructureKHR=4447: value id;
[DotProduct] SDot=4450 UDot SUDot: value id2 PackedVectorFormat?;
  SDotAccSat=4453 UDotAccSat SUDotAccSat: value id3 PackedVectorFormat?;
[RayQueryKHR] TypeRayQueryKHR=4472: result; RayQueryInitializeKHR=4473: id8;
  RayQueryTerminateKHR=4474 RayQueryConfirmIntersectionKHR=4476: id;
  RayQueryGenerateIntersectionKHR=4475: id2;
  RayQueryProceedKHR=4477 RayQueryGetRayTMinKHR=6016 RayQueryGetRayFlagsKHR
    RayQueryGetIntersectionCandidateAABBOpaqueKHR=6026 RayQueryGetWorldRayDirectionKHR=6029
    RayQueryGetWorldRayOriginKHR: value id;
  RayQueryGetIntersectionTypeKHR=4479 RayQueryGetIntersectionTKHR=6018
    RayQueryGetIntersectionInstanceCustomIndexKHR RayQueryGetIntersectionInstanceIdKHR
    RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
    RayQueryGetIntersectionGeometryIndexKHR RayQueryGetIntersectionPrimitiveIndexKHR
    RayQueryGetIntersectionBarycentricsKHR RayQueryGetIntersectionFrontFaceKHR
    RayQueryGetIntersectionObjectRayDirectionKHR=6027 RayQueryGetIntersectionObjectRayOriginKHR
    RayQueryGetIntersectionObjectToWorldKHR=6031 RayQueryGetIntersectionWorldToObjectKHR: value id2;
[ShaderClockKHR] ReadClockKHR=5056: value id;
[MeshShadingEXT] EmitMeshTasksEXT=5294: id3 id?; SetMeshOutputsEXT=5295: id2;
[RayTracingNV|RayTracingKHR] ReportIntersectionKHR=5334: value id2;
[RayTracingNV|RayTracingKHR|RayQueryKHR] TypeAccelerationStructureKHR=5341: result;
[FragmentShaderSampleInterlockEXT| FragmentShaderPixelInterlockEXT|
    FragmentShaderShadingRateInterlockEXT]
  BeginInvocationInterlockEXT=5364 EndInvocationInterlockEXT:;
[DemoteToHelperInvocation] DemoteToHelperInvocation=5380:;
[DemoteToHelperInvocation SPV_EXT_demote_to_helper_invocation] IsHelperInvocationEXT=5381: value;
[AtomicFloat16MinMaxEXT|AtomicFloat32MinMaxEXT|AtomicFloat64MinMaxEXT]
  AtomicFMinEXT=5614 AtomicFMaxEXT: value id4;
[ExpectAssumeKHR] AssumeTrueKHR=5630: id; ExpectKHR=5631: value id2;
[SPV_GOOGLE_decorate_string|SPV_GOOGLE_hlsl_functionality1|v1.4] DecorateString=5632: id Decoration;
  MemberDecorateString=5633: id literal Decoration;
[AtomicFloat16AddEXT|AtomicFloat32AddEXT|AtomicFloat64AddEXT SPV_EXT_shader_atomic_float_add]
  AtomicFAddEXT=6035: value id4;
[GroupUniformArithmeticKHR]
  GroupIMulKHR=6401 GroupFMulKHR GroupBitwiseAndKHR GroupBitwiseOrKHR GroupBitwiseXorKHR
    GroupLogicalAndKHR GroupLogicalOrKHR GroupLogicalXorKHR: value id GroupOperation id;
[CooperativeMatrixKHR] TypeCooperativeMatrixKHR=4456: result id5;
  CooperativeMatrixLoadKHR=4457: value id2 id? MemoryAccess?;
  CooperativeMatrixStoreKHR=4458: id3 id? MemoryAccess?;
  CooperativeMatrixMulAddKHR=4459: value id3 CooperativeMatrixOperandsKHR?;
  CooperativeMatrixLengthKHR=4460: value id;
[ReplicatedCompositesEXT]
  ConstantCompositeReplicateEXT=4461 SpecConstantCompositeReplicateEXT: value id;
"""

"""The extended instruction sets, by the names under which binaries import them."""

SETS = {
    "GLSL.std.450": """
[Shader]
  Round=1 RoundEven Trunc FAbs SAbs FSign SSign Floor Ceil Fract Radians Degrees Sin Cos Tan Asin
    Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Exp=27 Log Exp2 Log2 Sqrt InverseSqrt Determinant
    MatrixInverse ModfStruct=36 FrexpStruct=52 PackSnorm4x8=54 PackUnorm4x8 PackSnorm2x16
    PackUnorm2x16 PackHalf2x16 UnpackSnorm2x16=60 UnpackUnorm2x16 UnpackHalf2x16 UnpackSnorm4x8
    UnpackUnorm4x8 Length=66 Normalize=69 FindILsb=73 FindSMsb FindUMsb: id;
  Atan2=25 Pow Modf=35 FMin=37 UMin SMin FMax UMax SMax Step=48 Frexp=51 Ldexp=53 Distance=67 Cross
    Reflect=71 NMin=79 NMax: id2;
  FClamp=43 UClamp SClamp FMix IMix SmoothStep=49 Fma FaceForward=70 Refract=72 NClamp=81: id3;
[Shader Float64] PackDouble2x32=59 UnpackDouble2x32=65: id;
[Shader InterpolationFunction] InterpolateAtCentroid=76: id;
  InterpolateAtSample=77 InterpolateAtOffset: id2;
""",
    "OpenCL.std": """
[Kernel]
  acos acosh acospi asin asinh asinpi atan atanh=8 atanpi cbrt=11 ceil cos=14 cosh cospi erfc erf
    exp exp2 exp10 expm1 fabs floor=25 ilogb=33 lgamma=35 log=37 log2 log10 log1p logb nan=46
    rint=53 round=55 rsqrt sin sinh=59 sinpi sqrt tan tanh tanpi tgamma trunc half_cos half_exp=69
    half_exp2 half_exp10 half_log half_log2 half_log10 half_recip=76 half_rsqrt half_sin half_sqrt
    half_tan native_cos native_exp=83 native_exp2 native_exp10 native_log native_log2 native_log10
    native_recip=90 native_rsqrt native_sin native_sqrt native_tan degrees=96 radians=100 sign=103
    length=106 normalize fast_length=109 fast_normalize s_abs=141 clz=151 ctz popcount=166
    u_abs=201: id;
  atan2=7 atan2pi=10 copysign=13 fdim=24 fmax=27 fmin fmod fract frexp hypot ldexp=34 lgamma_r=36
    maxmag=43 minmag modf nextafter=47 pow pown powr remainder rootn=54 sincos=58 half_divide=68
    half_powr=75 native_divide=82 native_powr=89 fmax_common=97 fmin_common step=101 cross=104
    distance fast_distance=108 s_abs_diff=142 s_add_sat u_add_sat s_hadd u_hadd s_rhadd u_rhadd
    s_max=156 u_max s_min u_min s_mul_hi rotate s_sub_sat u_sub_sat u_upsample s_upsample
    s_mul24=169 u_mul24 vload_half=173 shuffle=182 prefetch=185 u_abs_diff=202 u_mul_hi: id2;
  fma=26 mad=42 remquo=52 fclamp=95 mix=99 smoothstep=102 s_clamp=149 u_clamp s_mad_hi=153 u_mad_sat
    s_mad_sat s_mad24=167 u_mad24 vstoren=172 vstore_half=175 vstore_halfn=177 vstorea_halfn=180
    shuffle2=183 bitselect=186 select u_mad_hi=204: id3;
  vloadn=171 vload_halfn=174 vloada_halfn=179: id2 literal;
  vstore_half_r=176 vstore_halfn_r=178 vstorea_halfn_r=181: id3 FPRoundingMode; printf=184: id id*;
""",
    "NonSemantic.DebugPrintf": """
[] DebugPrintf=1: id*;
""",
    "NonSemantic.Shader.DebugInfo.100": """
[]
  DebugInfoNone DebugCompilationUnit DebugTypeBasic DebugTypePointer DebugTypeQualifier
    DebugTypeArray DebugTypeVector DebugTypedef DebugTypeFunction DebugTypeEnum DebugTypeComposite
    DebugTypeMember DebugTypeInheritance DebugTypePtrToMember DebugTypeTemplate
    DebugTypeTemplateParameter DebugTypeTemplateTemplateParameter DebugTypeTemplateParameterPack
    DebugGlobalVariable DebugFunctionDeclaration DebugFunction DebugLexicalBlock
    DebugLexicalBlockDiscriminator DebugScope DebugNoScope DebugInlinedAt DebugLocalVariable
    DebugInlinedVariable DebugDeclare DebugValue DebugOperation DebugExpression DebugMacroDef
    DebugMacroUndef DebugImportedEntity DebugSource DebugFunctionDefinition=101 DebugSourceContinued
    DebugLine DebugNoLine DebugBuildIdentifier DebugStoragePath DebugEntryPoint DebugTypeMatrix:
    id*;
""",
    "NonSemantic.ClspvReflection": """
[]
  Kernel=1 ArgumentInfo ArgumentStorageBuffer ArgumentUniform ArgumentPodStorageBuffer
    ArgumentPodUniform ArgumentPodPushConstant ArgumentSampledImage ArgumentStorageImage
    ArgumentSampler ArgumentWorkgroup SpecConstantWorkgroupSize SpecConstantGlobalOffset
    SpecConstantWorkDim PushConstantGlobalOffset PushConstantEnqueuedLocalSize
    PushConstantGlobalSize PushConstantRegionOffset PushConstantNumWorkgroups
    PushConstantRegionGroupOffset ConstantDataStorageBuffer ConstantDataUniform LiteralSampler
    PropertyRequiredWorkgroupSize SpecConstantSubgroupMaxSize ArgumentPointerPushConstant
    ArgumentPointerUniform ProgramScopeVariablesStorageBuffer ProgramScopeVariablePointerRelocation
    ImageArgumentInfoChannelOrderPushConstant ImageArgumentInfoChannelDataTypePushConstant
    ImageArgumentInfoChannelOrderUniform ImageArgumentInfoChannelDataTypeUniform
    ArgumentStorageTexelBuffer ArgumentUniformTexelBuffer ConstantDataPointerPushConstant
    ProgramScopeVariablePointerPushConstant PrintfInfo PrintfBufferStorageBuffer
    PrintfBufferPointerPushConstant: id*;
""",
    "SPV_AMD_gcn_shader": """
[SPV_AMD_gcn_shader] CubeFaceIndexAMD=1 CubeFaceCoordAMD: id; TimeAMD=3:;
""",
    "SPV_AMD_shader_ballot": """
[SPV_AMD_shader_ballot] SwizzleInvocationsAMD=1 SwizzleInvocationsMaskedAMD: id2;
  WriteInvocationAMD=3: id3; MbcntAMD=4: id;
""",
    "SPV_AMD_shader_explicit_vertex_parameter": """
[SPV_AMD_shader_explicit_vertex_parameter] InterpolateAtVertexAMD=1: id2;
""",
    "SPV_AMD_shader_trinary_minmax": """
[SPV_AMD_shader_trinary_minmax]
  FMin3AMD=1 UMin3AMD SMin3AMD FMax3AMD UMax3AMD SMax3AMD FMid3AMD UMid3AMD SMid3AMD: id3;
""",
}

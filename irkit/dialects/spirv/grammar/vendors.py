"""The instructions of single vendors' extensions."""

INSTRUCTIONS = """
[FragmentMaskAMD] FragmentMaskFetchAMD=5011: value id2; FragmentFetchAMD=5012: value id3;
[ShaderInvocationReorderNV|RayTracingMotionBlurNV] HitObjectRecordHitMotionNV=5249: id14;
  HitObjectRecordHitWithIndexMotionNV=5250 HitObjectTraceRayMotionNV=5256: id13;
  HitObjectRecordMissMotionNV=5251: id7;
[ShaderInvocationReorderNV]
  HitObjectGetWorldToObjectNV=5252 HitObjectGetObjectToWorldNV HitObjectGetObjectRayDirectionNV
    HitObjectGetObjectRayOriginNV HitObjectGetShaderRecordBufferHandleNV=5257
    HitObjectGetShaderBindingTableRecordIndexNV HitObjectGetCurrentTimeNV=5265
    HitObjectGetHitKindNV=5267 HitObjectGetPrimitiveIndexNV HitObjectGetGeometryIndexNV
    HitObjectGetInstanceIdNV HitObjectGetInstanceCustomIndexNV HitObjectGetWorldRayDirectionNV
    HitObjectGetWorldRayOriginNV HitObjectGetRayTMaxNV HitObjectGetRayTMinNV HitObjectIsEmptyNV
    HitObjectIsHitNV HitObjectIsMissNV: value id; HitObjectRecordEmptyNV=5259: id;
  HitObjectTraceRayNV=5260 HitObjectRecordHitWithIndexNV=5262: id12;
  HitObjectRecordHitNV=5261: id13; HitObjectRecordMissNV=5263: id6;
  HitObjectExecuteShaderNV=5264 HitObjectGetAttributesNV=5266 ReorderThreadWithHintNV=5280: id2;
  ReorderThreadWithHitObjectNV=5279: id id? id?; TypeHitObjectNV=5281: result;
[ImageFootprintNV] ImageSampleFootprintNV=5283: value id4 ImageOperands?;
[GroupNonUniformPartitionedNV] GroupNonUniformPartitionNV=5296: value id;
[MeshShadingNV] WritePackedPrimitiveIndices4x8NV=5299: id2;
[RayTracingNV] IgnoreIntersectionNV=5335 TerminateRayNV:; TraceNV=5337: id11;
  ExecuteCallableNV=5344: id2;
[RayTracingMotionBlurNV] TraceMotionNV=5338 TraceRayMotionNV: id12;
[CooperativeMatrixNV] TypeCooperativeMatrixNV=5358: result id4;
  CooperativeMatrixLoadNV=5359: value id3 MemoryAccess?;
  CooperativeMatrixStoreNV=5360: id4 MemoryAccess?; CooperativeMatrixMulAddNV=5361: value id3;
  CooperativeMatrixLengthNV=5362: value id;
[BindlessTextureNV]
  ConvertUToImageNV=5391 ConvertUToSamplerNV ConvertImageToUNV ConvertSamplerToUNV
    ConvertUToSampledImageNV ConvertSampledImageToUNV: value id;
  SamplerImageAddressingModeNV=5397: literal;
[SubgroupShuffleINTEL] SubgroupShuffleINTEL=5571 SubgroupShuffleXorINTEL=5574: value id2;
  SubgroupShuffleDownINTEL=5572 SubgroupShuffleUpINTEL: value id3;
[SubgroupBufferBlockIOINTEL] SubgroupBlockReadINTEL=5575: value id;
  SubgroupBlockWriteINTEL=5576: id2;
[SubgroupImageBlockIOINTEL] SubgroupImageBlockReadINTEL=5577: value id2;
  SubgroupImageBlockWriteINTEL=5578: id3;
[SubgroupImageMediaBlockIOINTEL] SubgroupImageMediaBlockReadINTEL=5580: value id4;
  SubgroupImageMediaBlockWriteINTEL=5581: id5;
[IntegerFunctions2INTEL] UCountLeadingZerosINTEL=5585 UCountTrailingZerosINTEL: value id;
  AbsISubINTEL=5587 AbsUSubINTEL IAddSatINTEL UAddSatINTEL IAverageINTEL UAverageINTEL
    IAverageRoundedINTEL UAverageRoundedINTEL ISubSatINTEL USubSatINTEL IMul32x16INTEL
    UMul32x16INTEL: value id2;
[FunctionPointersINTEL] ConstantFunctionPointerINTEL=5600: value id;
  FunctionPointerCallINTEL=5601: value id*;
[AsmINTEL] AsmTargetINTEL=5609: value string; AsmINTEL=5610: value id2 string string;
  AsmCallINTEL=5611: value id id*;
[SubgroupAvcMotionEstimationINTEL]
  VmeImageINTEL=5699 SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL=5713
    SubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL
    SubgroupAvcMceGetDefaultInterShapePenaltyINTEL SubgroupAvcMceSetInterShapePenaltyINTEL
    SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL SubgroupAvcMceSetInterDirectionPenaltyINTEL
    SubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL=5720
    SubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL=5729
    SubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL
    SubgroupAvcImeRefWindowSizeINTEL=5750 SubgroupAvcImeSetMaxMotionVectorCountINTEL=5753
    SubgroupAvcImeSetEarlySearchTerminationThresholdINTEL=5755 SubgroupAvcImeSetWeightedSadINTEL
    SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL=5770
    SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL
    SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL
    SubgroupAvcImeGetBorderReachedINTEL=5776 SubgroupAvcSicGetMotionVectorMaskINTEL=5795
    SubgroupAvcSicSetIntraLumaShapePenaltyINTEL=5797
    SubgroupAvcSicSetSkcForwardTransformEnableINTEL=5801 SubgroupAvcSicSetBlockBasedRawSkipSadINTEL:
    value id2; TypeVmeImageINTEL=5700: result id;
  TypeAvcImePayloadINTEL=5701 TypeAvcRefPayloadINTEL TypeAvcSicPayloadINTEL TypeAvcMcePayloadINTEL
    TypeAvcMceResultINTEL TypeAvcImeResultINTEL TypeAvcImeResultSingleReferenceStreamoutINTEL
    TypeAvcImeResultDualReferenceStreamoutINTEL TypeAvcImeSingleReferenceStreaminINTEL
    TypeAvcImeDualReferenceStreaminINTEL TypeAvcRefResultINTEL TypeAvcSicResultINTEL: result;
  SubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL=5721
    SubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL
    SubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL: value;
  SubgroupAvcMceSetMotionVectorCostFunctionINTEL=5724 SubgroupAvcImeSetDualReferenceINTEL=5749
    SubgroupAvcImeAdjustRefOffsetINTEL=5751 SubgroupAvcImeEvaluateWithDualReferenceINTEL=5758
    SubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL
    SubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL=5762
    SubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL
    SubgroupAvcRefEvaluateWithDualReferenceINTEL=5787
    SubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL=5789
    SubgroupAvcSicEvaluateWithDualReferenceINTEL=5805
    SubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL=5807: value id4;
  SubgroupAvcMceSetAcOnlyHaarINTEL=5728 SubgroupAvcMceConvertToImePayloadINTEL=5732
    SubgroupAvcMceConvertToImeResultINTEL SubgroupAvcMceConvertToRefPayloadINTEL
    SubgroupAvcMceConvertToRefResultINTEL SubgroupAvcMceConvertToSicPayloadINTEL
    SubgroupAvcMceConvertToSicResultINTEL SubgroupAvcMceGetMotionVectorsINTEL
    SubgroupAvcMceGetInterDistortionsINTEL SubgroupAvcMceGetBestInterDistortionsINTEL
    SubgroupAvcMceGetInterMajorShapeINTEL SubgroupAvcMceGetInterMinorShapeINTEL
    SubgroupAvcMceGetInterDirectionsINTEL SubgroupAvcMceGetInterMotionVectorCountINTEL
    SubgroupAvcMceGetInterReferenceIdsINTEL SubgroupAvcImeConvertToMcePayloadINTEL=5752
    SubgroupAvcImeSetUnidirectionalMixDisableINTEL=5754 SubgroupAvcImeConvertToMceResultINTEL=5765
    SubgroupAvcImeGetSingleReferenceStreaminINTEL SubgroupAvcImeGetDualReferenceStreaminINTEL
    SubgroupAvcImeStripSingleReferenceStreamoutINTEL SubgroupAvcImeStripDualReferenceStreamoutINTEL
    SubgroupAvcImeGetTruncatedSearchIndicationINTEL=5777
    SubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL
    SubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL
    SubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL
    SubgroupAvcRefConvertToMcePayloadINTEL=5783 SubgroupAvcRefSetBidirectionalMixDisableINTEL
    SubgroupAvcRefSetBilinearFilterEnableINTEL SubgroupAvcRefConvertToMceResultINTEL=5790
    SubgroupAvcSicInitializeINTEL SubgroupAvcSicConvertToMcePayloadINTEL=5796
    SubgroupAvcSicSetBilinearFilterEnableINTEL=5800 SubgroupAvcSicConvertToMceResultINTEL=5808
    SubgroupAvcSicGetBestIpeChromaDistortionINTEL=5811 SubgroupAvcSicGetInterRawSadsINTEL=5816:
    value id;
  SubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL=5731
    SubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL=5746 SubgroupAvcImeInitializeINTEL
    SubgroupAvcImeSetSingleReferenceINTEL SubgroupAvcImeEvaluateWithSingleReferenceINTEL=5757
    SubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL=5761
    SubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL=5773
    SubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL
    SubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL
    SubgroupAvcRefEvaluateWithSingleReferenceINTEL=5786
    SubgroupAvcRefEvaluateWithMultiReferenceINTEL=5788
    SubgroupAvcSicEvaluateWithSingleReferenceINTEL=5804
    SubgroupAvcSicEvaluateWithMultiReferenceINTEL=5806: value id3;
  SubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL=5760
    SubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL=5764: value id5;
  SubgroupAvcFmeInitializeINTEL=5781: value id7; SubgroupAvcBmeInitializeINTEL=5782: value id8;
  SubgroupAvcSicConfigureSkcINTEL=5792: value id6;
[SubgroupAvcMotionEstimationINTEL|SubgroupAvcMotionEstimationIntraINTEL]
  SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL=5719
    SubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL=5725 SubgroupAvcSicEvaluateIpeINTEL=5803:
    value id2; SubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL=5726: value;
  SubgroupAvcSicConfigureIpeLumaINTEL=5793: value id8;
  SubgroupAvcSicSetIntraLumaModeCostFunctionINTEL=5798: value id4;
  SubgroupAvcSicGetIpeLumaShapeINTEL=5809 SubgroupAvcSicGetBestIpeLumaDistortionINTEL
    SubgroupAvcSicGetPackedIpeLumaModesINTEL=5812
    SubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL=5814
    SubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL: value id;
[SubgroupAvcMotionEstimationINTEL|SubgroupAvcMotionEstimationChromaINTEL]
  SubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL=5727: value;
  SubgroupAvcSicConfigureIpeLumaChromaINTEL=5794: value id11;
  SubgroupAvcSicSetIntraChromaModeCostFunctionINTEL=5799: value id2;
  SubgroupAvcSicGetIpeChromaModeINTEL=5813: value id;
[VariableLengthArrayINTEL] VariableLengthArrayINTEL=5818: value id; SaveMemoryINTEL=5819: value;
  RestoreMemoryINTEL=5820: id;
[ArbitraryPrecisionFloatingPointINTEL] ArbitraryFloatSinCosPiINTEL=5840: value id literal6;
  ArbitraryFloatCastINTEL=5841 ArbitraryFloatCastFromIntINTEL ArbitraryFloatRecipINTEL=5855
    ArbitraryFloatRSqrtINTEL ArbitraryFloatCbrtINTEL ArbitraryFloatSqrtINTEL=5859
    ArbitraryFloatLogINTEL ArbitraryFloatLog2INTEL ArbitraryFloatLog10INTEL ArbitraryFloatLog1pINTEL
    ArbitraryFloatExpINTEL ArbitraryFloatExp2INTEL ArbitraryFloatExp10INTEL ArbitraryFloatExpm1INTEL
    ArbitraryFloatSinINTEL ArbitraryFloatCosINTEL ArbitraryFloatSinCosINTEL ArbitraryFloatSinPiINTEL
    ArbitraryFloatCosPiINTEL ArbitraryFloatASinINTEL ArbitraryFloatASinPiINTEL
    ArbitraryFloatACosINTEL ArbitraryFloatACosPiINTEL ArbitraryFloatATanINTEL
    ArbitraryFloatATanPiINTEL: value id literal5;
  ArbitraryFloatCastToIntINTEL=5843: value id literal4;
  ArbitraryFloatAddINTEL=5846 ArbitraryFloatSubINTEL ArbitraryFloatMulINTEL ArbitraryFloatDivINTEL
    ArbitraryFloatHypotINTEL=5858 ArbitraryFloatATan2INTEL=5879 ArbitraryFloatPowINTEL
    ArbitraryFloatPowRINTEL: value id literal id literal5;
  ArbitraryFloatGTINTEL=5850 ArbitraryFloatGEINTEL ArbitraryFloatLTINTEL ArbitraryFloatLEINTEL
    ArbitraryFloatEQINTEL: value id literal id literal;
  ArbitraryFloatPowNINTEL=5882: value id literal id literal4;
[UnstructuredLoopControlsINTEL] LoopControlINTEL=5887: literal*;
[MemoryAccessAliasingINTEL] AliasDomainDeclINTEL=5911: result id?;
  AliasScopeDeclINTEL=5912: result id id?; AliasScopeListDeclINTEL=5913: result id*;
[ArbitraryPrecisionFixedPointINTEL]
  FixedSqrtINTEL=5923 FixedRecipINTEL FixedRsqrtINTEL FixedSinINTEL FixedCosINTEL FixedSinCosINTEL
    FixedSinPiINTEL FixedCosPiINTEL FixedSinCosPiINTEL FixedLogINTEL FixedExpINTEL: value id2
    literal5;
[USMStorageClassesINTEL]
  PtrCastToCrossWorkgroupINTEL=5934 CrossWorkgroupCastToPtrINTEL=5938: value id;
[BlockingPipesALTERA] ReadPipeBlockingINTEL=5946 WritePipeBlockingINTEL: value id2;
[FPGARegINTEL] FPGARegINTEL=5949: value id2;
[VectorComputeINTEL] TypeBufferSurfaceINTEL=6086: result AccessQualifier;
[LongConstantCompositeINTEL]
  TypeStructContinuedINTEL=6090 ConstantCompositeContinuedINTEL SpecConstantCompositeContinuedINTEL:
    id*;
[SplitBarrierINTEL] ControlBarrierArriveINTEL=6142 ControlBarrierWaitINTEL: id3;
[Bfloat16ConversionINTEL] ConvertFToBF16INTEL=6116 ConvertBF16ToFINTEL: value id;
[TensorFloat32RoundingINTEL] RoundFToTF32INTEL=6426: value id;
"""

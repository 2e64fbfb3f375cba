// irkit-opt: --convert-math-to-spirv

func.func @f(%x: f32, %y: f32, %a: i32) {
  %0 = math.rsqrt %x : f32
  %1 = math.log10 %x : f32
  %2 = math.expm1 %x fastmath<afn> : f32
  %3 = math.log1p %x fastmath<afn> : f32
  %4 = math.copysign %x, %y : f32
  %5 = math.ctlz %a : i32
  %6 = math.erf %x : f32
  return
}
// expect:
func.func @f(%arg0: f32, %arg1: f32, %arg2: i32) {
  %0 = spirv.GL.InverseSqrt %arg0 : f32
  %cst_f32 = spirv.Constant 0.434294492 : f32
  %1 = spirv.GL.Log %arg0 : f32
  %2 = spirv.FMul %1, %cst_f32 : f32
  %3 = spirv.GL.Exp %arg0 : f32
  %cst_f32_0 = spirv.Constant 1.000000e+00 : f32
  %4 = spirv.FSub %3, %cst_f32_0 : f32
  %cst_f32_1 = spirv.Constant 1.000000e+00 : f32
  %5 = spirv.FAdd %cst_f32_1, %arg0 : f32
  %6 = spirv.GL.Log %5 : f32
  %cst-2147483648_i32 = spirv.Constant -2147483648 : i32
  %cst2147483647_i32 = spirv.Constant 2147483647 : i32
  %7 = spirv.Bitcast %arg0 : f32 to i32
  %8 = spirv.Bitcast %arg1 : f32 to i32
  %9 = spirv.BitwiseAnd %7, %cst2147483647_i32 : i32
  %10 = spirv.BitwiseAnd %8, %cst-2147483648_i32 : i32
  %11 = spirv.BitwiseOr %9, %10 : i32
  %12 = spirv.Bitcast %11 : i32 to f32
  %cst1_i32 = spirv.Constant 1 : i32
  %cst31_i32 = spirv.Constant 31 : i32
  %cst32_i32 = spirv.Constant 32 : i32
  %13 = spirv.GL.FindUMsb %arg2 : i32
  %14 = spirv.ISub %cst31_i32, %13 : i32
  %15 = spirv.ISub %cst32_i32, %arg2 : i32
  %16 = spirv.ULessThanEqual %arg2, %cst1_i32 : i32
  %17 = spirv.Select %16, %15, %14 : i1, i32
  %18 = math.erf %arg0 : f32
  return
}
// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>} {
  func.func @f(%x: f32, %y: f32) {
    %0 = math.erf %x : f32
    %1 = math.powf %x, %y : f32
    %2 = math.round %x : f32
    %3 = math.isfinite %x : f32
    return
  }
}
// expect:
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>} {
  func.func @f(%arg0: f32, %arg1: f32) {
    %0 = spirv.CL.erf %arg0 : f32
    %1 = spirv.CL.pow %arg0, %arg1 : f32
    %2 = spirv.CL.round %arg0 : f32
    %3 = spirv.IsFinite %arg0 : f32
    return
  }
}

// irkit-opt: --convert-arith-to-spirv

func.func @f(%a: index, %x: f16, %p: i1) {
  %0 = arith.muli %a, %a overflow<nsw> : index
  %1 = arith.addf %x, %x : f16
  %2 = arith.extui %p : i1 to i32
  %3 = arith.cmpf uno, %x, %1 : f16
  %4 = arith.xori %p, %3 : i1
  %5 = arith.maxnumf %x, %1 : f16
  %6 = arith.constant dense<[[1, 2], [3, -4]]> : tensor<2x2xi8>
  return
}
// expect:
func.func @f(%arg0: index, %arg1: f16, %arg2: i1) {
  %0 = builtin.unrealized_conversion_cast %arg1 : f16 to f32
  %1 = builtin.unrealized_conversion_cast %arg0 : index to i32
  %2 = spirv.IMul %1, %1 : i32
  %3 = spirv.FAdd %0, %0 : f32
  %cst0_i32 = spirv.Constant 0 : i32
  %cst1_i32 = spirv.Constant 1 : i32
  %4 = spirv.Select %arg2, %cst1_i32, %cst0_i32 : i1, i32
  %5 = spirv.IsNan %0 : f32
  %6 = spirv.IsNan %3 : f32
  %7 = spirv.LogicalOr %5, %6 : i1
  %8 = spirv.LogicalNotEqual %arg2, %7 : i1
  %9 = spirv.GL.FMax %0, %3 : f32
  %10 = spirv.IsNan %0 : f32
  %11 = spirv.IsNan %3 : f32
  %12 = spirv.Select %10, %3, %9 : i1, f32
  %13 = spirv.Select %11, %0, %12 : i1, f32
  %cst = spirv.Constant dense<[1, 2, 3, -4]> : tensor<4xi32> : !spirv.array<4 x i32>
  return
}

// -----

func.func @f(%b: i8, %a: i32) {
  %0 = arith.extsi %b : i8 to i32
  %1 = arith.extui %b : i8 to i16
  %2 = arith.trunci %a : i32 to i8
  %3:2 = arith.addui_extended %a, %0 : i32, i1
  %c4 = arith.constant 4 : i32
  %4 = arith.remsi %a, %c4 : i32
  return
}
// expect:
func.func @f(%arg0: i8, %arg1: i32) {
  %0 = builtin.unrealized_conversion_cast %arg0 : i8 to i32
  %cst24_i32 = spirv.Constant 24 : i32
  %1 = spirv.ShiftLeftLogical %0, %cst24_i32 : i32, i32
  %2 = spirv.ShiftRightArithmetic %1, %cst24_i32 : i32, i32
  %cst255_i32 = spirv.Constant 255 : i32
  %3 = spirv.BitwiseAnd %0, %cst255_i32 : i32
  %cst255_i32_0 = spirv.Constant 255 : i32
  %4 = spirv.BitwiseAnd %arg1, %cst255_i32_0 : i32
  %5 = spirv.IAddCarry %arg1, %2 : !spirv.struct<(i32, i32)>
  %6 = spirv.CompositeExtract %5[0 : i32] : !spirv.struct<(i32, i32)>
  %7 = spirv.CompositeExtract %5[1 : i32] : !spirv.struct<(i32, i32)>
  %cst1_i32 = spirv.Constant 1 : i32
  %8 = spirv.IEqual %7, %cst1_i32 : i32
  %cst4_i32 = spirv.Constant 4 : i32
  %9 = spirv.GL.SAbs %arg1 : i32
  %10 = spirv.GL.SAbs %cst4_i32 : i32
  %11 = spirv.UMod %9, %10 : i32
  %12 = spirv.IEqual %arg1, %9 : i32
  %13 = spirv.SNegate %11 : i32
  %14 = spirv.Select %12, %11, %13 : i1, i32
  return
}

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [Kernel, Int64, Float16], []>, #spirv.resource_limits<>>} {
  func.func @f(%a: i64, %x: f32, %y: f32) {
    %0 = arith.addi %a, %a overflow<nuw> : i64
    %1 = arith.trunci %a : i64 to i32
    %2 = arith.cmpf ord, %x, %y : f32
    %3 = arith.minnumf %x, %y : f32
    %4 = arith.truncf %x toward_zero : f32 to f16
    return
  }
}
// expect:
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [Kernel, Int64, Float16], []>, #spirv.resource_limits<>>} {
  func.func @f(%arg0: i64, %arg1: f32, %arg2: f32) {
    %0 = spirv.IAdd %arg0, %arg0 {no_unsigned_wrap} : i64
    %1 = spirv.SConvert %arg0 : i64 to i32
    %2 = spirv.Ordered %arg1, %arg2 : f32
    %3 = spirv.CL.fmin %arg1, %arg2 : f32
    %4 = spirv.FConvert %arg1 {fp_rounding_mode = #spirv.fp_rounding_mode<RTZ>} : f32 to f16
    return
  }
}

// -----

func.func @f(%a: i64) {
  // expected-error @+1 {{failed to legalize operation 'arith.addi'}}
  %0 = arith.addi %a, %a : i64
  return
}

// -----

// differs from MLIR: it compares the spare bits too, and finds that -2 is not less than 0
func.func @f(%a: i32) {
  %zero = arith.constant 0 : i8
  %0 = arith.trunci %a : i32 to i8
  %1 = arith.cmpi slt, %0, %zero : i8
  return
}
// expect:
func.func @f(%arg0: i32) {
  %cst0_i32 = spirv.Constant 0 : i32
  %cst255_i32 = spirv.Constant 255 : i32
  %0 = spirv.BitwiseAnd %arg0, %cst255_i32 : i32
  %cst24_i32 = spirv.Constant 24 : i32
  %1 = spirv.ShiftLeftLogical %0, %cst24_i32 : i32, i32
  %2 = spirv.ShiftRightArithmetic %1, %cst24_i32 : i32, i32
  %3 = spirv.SLessThan %2, %cst0_i32 : i32
  return
}

// -----

// differs from MLIR: it gives the remainder of the lowest integer the wrong sign
func.func @f(%a: i32, %b: i32) {
  %0 = arith.remsi %a, %b : i32
  return
}
// expect:
func.func @f(%arg0: i32, %arg1: i32) {
  %0 = spirv.GL.SAbs %arg0 : i32
  %1 = spirv.GL.SAbs %arg1 : i32
  %2 = spirv.UMod %0, %1 : i32
  %cst0_i32 = spirv.Constant 0 : i32
  %3 = spirv.SGreaterThanEqual %arg0, %cst0_i32 : i32
  %4 = spirv.SNegate %2 : i32
  %5 = spirv.Select %3, %2, %4 : i1, i32
  return
}

// -----

// differs from MLIR: it reinterprets the 32 bits that stand for 16
func.func @f(%a: i16) {
  // expected-error @+1 {{failed to legalize operation 'arith.bitcast'}}
  %0 = arith.bitcast %a : i16 to f16
  return
}

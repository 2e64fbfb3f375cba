// irkit-opt: --convert-math-to-llvm
func.func @functions(%x: f32, %n: i32) -> (i1, i32, f32) {
  %0 = math.expm1 %x fastmath<afn> : f32
  %1 = math.log1p %0 fastmath<afn> : f32
  %2 = math.fpowi %1, %n fastmath<afn> : f32, i32
  %sin, %cos = math.sincos %2 : f32
  %3 = math.fma %sin, %cos, %x : f32
  %4 = math.isfinite %3 : f32
  %5 = math.absi %n : i32
  %6 = math.cttz %5 : i32
  %7 = math.erf %x : f32
  return %4, %6, %7 : i1, i32, f32
}
// expect:
func.func @functions(%arg0: f32, %arg1: i32) -> (i1, i32, f32) {
  %0 = llvm.mlir.constant(1.000000e+00 : f32) : f32
  %1 = llvm.intr.exp(%arg0) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  %2 = llvm.fsub %1, %0 {fastmathFlags = #llvm.fastmath<afn>} : f32
  %3 = llvm.mlir.constant(1.000000e+00 : f32) : f32
  %4 = llvm.fadd %3, %2 {fastmathFlags = #llvm.fastmath<afn>} : f32
  %5 = llvm.intr.log(%4) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  %6 = llvm.intr.powi(%5, %arg1) {fastmathFlags = #llvm.fastmath<afn>} : (f32, i32) -> f32
  %7 = llvm.intr.sincos(%6) : (f32) -> !llvm.struct<(f32, f32)>
  %8 = llvm.extractvalue %7[0] : !llvm.struct<(f32, f32)>
  %9 = llvm.extractvalue %7[1] : !llvm.struct<(f32, f32)>
  %10 = llvm.intr.fma(%8, %9, %arg0) : (f32, f32, f32) -> f32
  %11 = "llvm.intr.is.fpclass"(%10) <{bit = 504 : i32}> : (f32) -> i1
  %12 = "llvm.intr.abs"(%arg1) <{is_int_min_poison = false}> : (i32) -> i32
  %13 = "llvm.intr.cttz"(%12) <{is_zero_poison = false}> : (i32) -> i32
  %14 = math.erf %arg0 : f32
  return %11, %13, %14 : i1, i32, f32
}
// -----
func.func @rows(%v: vector<2x2xf32>) -> vector<2x2xf32> {
  %0 = math.rsqrt %v : vector<2x2xf32>
  return %0 : vector<2x2xf32>
}
// expect:
func.func @rows(%arg0: vector<2x2xf32>) -> vector<2x2xf32> {
  %0 = builtin.unrealized_conversion_cast %arg0 : vector<2x2xf32> to !llvm.array<2 x vector<2xf32>>
  %1 = llvm.mlir.poison : !llvm.array<2 x vector<2xf32>>
  %2 = llvm.extractvalue %0[0] : !llvm.array<2 x vector<2xf32>>
  %3 = llvm.mlir.constant(dense<1.000000e+00> : vector<2xf32>) : vector<2xf32>
  %4 = llvm.intr.sqrt(%2) : (vector<2xf32>) -> vector<2xf32>
  %5 = llvm.fdiv %3, %4 : vector<2xf32>
  %6 = llvm.insertvalue %5, %1[0] : !llvm.array<2 x vector<2xf32>>
  %7 = llvm.extractvalue %0[1] : !llvm.array<2 x vector<2xf32>>
  %8 = llvm.mlir.constant(dense<1.000000e+00> : vector<2xf32>) : vector<2xf32>
  %9 = llvm.intr.sqrt(%7) : (vector<2xf32>) -> vector<2xf32>
  %10 = llvm.fdiv %8, %9 : vector<2xf32>
  %11 = llvm.insertvalue %10, %6[1] : !llvm.array<2 x vector<2xf32>>
  %12 = builtin.unrealized_conversion_cast %11 : !llvm.array<2 x vector<2xf32>> to vector<2x2xf32>
  return %12 : vector<2x2xf32>
}
// -----
// differs from MLIR: it passes the whole array to the intrinsic, which does not verify
func.func @classify_rows(%v: vector<1x2xf32>) -> vector<1x2xi1> {
  %0 = math.isnan %v : vector<1x2xf32>
  return %0 : vector<1x2xi1>
}
// expect:
func.func @classify_rows(%arg0: vector<1x2xf32>) -> vector<1x2xi1> {
  %0 = builtin.unrealized_conversion_cast %arg0 : vector<1x2xf32> to !llvm.array<1 x vector<2xf32>>
  %1 = llvm.mlir.poison : !llvm.array<1 x vector<2xi1>>
  %2 = llvm.extractvalue %0[0] : !llvm.array<1 x vector<2xf32>>
  %3 = "llvm.intr.is.fpclass"(%2) <{bit = 3 : i32}> : (vector<2xf32>) -> vector<2xi1>
  %4 = llvm.insertvalue %3, %1[0] : !llvm.array<1 x vector<2xi1>>
  %5 = builtin.unrealized_conversion_cast %4 : !llvm.array<1 x vector<2xi1>> to vector<1x2xi1>
  return %5 : vector<1x2xi1>
}

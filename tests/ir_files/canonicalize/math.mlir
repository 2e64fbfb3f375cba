// irkit-opt: --canonicalize
// An argument outside the domain, and a narrow float, are left for the target.
func.func @f() -> (f32, f32, f16, i8) {
  %nine = arith.constant 9.0 : f32
  %negative = arith.constant -9.0 : f32
  %half = arith.constant 9.0 : f16
  %bits = arith.constant 22 : i8
  %a = math.sqrt %nine : f32
  %b = math.sqrt %negative : f32
  %c = math.sqrt %half : f16
  %d = math.ctpop %bits : i8
  return %a, %b, %c, %d : f32, f32, f16, i8
}
// expect:
func.func @f() -> (f32, f32, f16, i8) {
  %c3_i8 = arith.constant 3 : i8
  %cst = arith.constant -9.000000e+00 : f32
  %cst_0 = arith.constant 9.000000e+00 : f16
  %cst_1 = arith.constant 3.000000e+00 : f32
  %0 = math.sqrt %cst : f32
  %1 = math.sqrt %cst_0 : f16
  return %cst_1, %0, %1, %c3_i8 : f32, f32, f16, i8
}

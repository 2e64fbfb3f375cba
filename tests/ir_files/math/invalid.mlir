// irkit-opt:
func.func @f(%n: i32) {
  // expected-error @below {{'math.sqrt' op operand #0 must be floating-point-like, but got 'i32'}}
  %0 = math.sqrt %n : i32
  return
}
// -----
func.func @f(%x: f32) {
  // expected-error @below {{'math.ctpop' op operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = math.ctpop %x : f32
  return
}
// -----
func.func @f(%x: f32, %v: vector<2xi32>) {
  // expected-error @below {{'math.fpowi' op requires the same shape for all operands and results}}
  %0 = math.fpowi %x, %v : f32, vector<2xi32>
  return
}
// -----
func.func @f(%v: vector<2xf32>) {
  // expected-error @below {{'math.isinf' op failed to verify that result type has i1 element type and same shape as operands}}
  %0 = "math.isinf"(%v) : (vector<2xf32>) -> i1
  return
}
// -----
func.func @f(%x: f32) {
  // expected-error @below {{'math.sincos' op failed to verify that all of {operand, sin, cos} have same type}}
  %0:2 = "math.sincos"(%x) : (f32) -> (f32, f64)
  return
}

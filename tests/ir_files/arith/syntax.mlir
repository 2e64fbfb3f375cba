// irkit-opt:
func.func @flags(%arg0: i32, %arg1: f32) {
  %0 = arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
  %1 = arith.divsi %arg0, %0 exact : i32
  %2 = arith.mulf %arg1, %arg1 fastmath<nnan,ninf> : f32
  return
}
// -----
func.func @defaults_are_left_out(%x: f32) {
  %sum = arith.addf %x, %x fastmath<none> : f32
  return
}
// expect:
func.func @defaults_are_left_out(%arg0: f32) {
  %0 = arith.addf %arg0, %arg0 : f32
  return
}
// -----
func.func @float_is_no_integer(%x: f32) {
  // expected-error@+1 {{'arith.addi' op operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = arith.addi %x, %x : f32
  return
}

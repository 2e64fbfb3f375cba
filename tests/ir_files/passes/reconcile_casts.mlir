// irkit-opt: --reconcile-unrealized-casts
// A round trip cancels, an unused chain goes, and a cast that is needed stays.
func.func @f(%x: i64, %y: i32) -> (i64, f64) {
  %a = builtin.unrealized_conversion_cast %x : i64 to index
  %b:2 = builtin.unrealized_conversion_cast %a : index to i32, i32
  %c = builtin.unrealized_conversion_cast %b#0, %b#1 : i32, i32 to i64
  %d = builtin.unrealized_conversion_cast %y : i32 to f32
  %e = builtin.unrealized_conversion_cast %d : f32 to i8
  %needed = builtin.unrealized_conversion_cast %a : index to f64
  return %c, %needed : i64, f64
}
// expect:
func.func @f(%arg0: i64, %arg1: i32) -> (i64, f64) {
  %0 = builtin.unrealized_conversion_cast %arg0 : i64 to index
  %1 = builtin.unrealized_conversion_cast %0 : index to f64
  return %arg0, %1 : i64, f64
}
// -----
// A cycle, which a module allows.
%a = builtin.unrealized_conversion_cast %b : i8 to i16
%b = builtin.unrealized_conversion_cast %a : i16 to i8
func.func private @f()
// expect:
func.func private @f()

// irkit-opt:

func.func private @declared(i32 {user.a}, f32) -> (i32 {user.b = 1 : i64}, () -> ()) attributes {no_inline}
func.func nested @"not bare"() -> (() -> ())
func.func @calls(%arg0: i32, %arg1: f32) -> i32 {
  %0:2 = call @declared(%arg0, %arg1) {no_inline} : (i32, f32) -> (i32, () -> ())
  call_indirect %0#1() : () -> ()
  %f = constant @calls : (i32, f32) -> i32
  %f_0 = constant @calls : (i32, f32) -> i32
  scf.execute_region {
    %1 = func.call_indirect %f_0(%arg0, %arg1) : (i32, f32) -> i32
    scf.yield
  }
  return %0#0 : i32
}

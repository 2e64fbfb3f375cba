// irkit-opt: --convert-func-to-spirv

func.func @f(%a: index) -> index {
  %0 = call @g(%a) : (index) -> index
  return %0 : index
}
func.func @g(%a: index) -> index {
  return %a : index
}
// expect:
spirv.func @f(%arg0: i32) -> i32 "None" {
  %0 = spirv.FunctionCall @g(%arg0) : (i32) -> i32
  spirv.ReturnValue %0 : i32
}
spirv.func @g(%arg0: i32) -> i32 "None" {
  spirv.ReturnValue %arg0 : i32
}

// -----

func.func @f(%a: i32) -> (i32, i32) {
  "test.op"() : () -> ()
  return %a, %a : i32, i32
}
// expect:
func.func @f(%arg0: i32) -> (i32, i32) {
  "test.op"() : () -> ()
  return %arg0, %arg0 : i32, i32
}

// irkit-opt: --convert-cf-to-spirv

func.func @f(%p: i1, %a: index) -> index {
  cf.cond_br %p, ^first, ^second(%a : index)
^first:
  cf.br ^second(%a : index)
^second(%b: index):
  return %b : index
}
// expect:
func.func @f(%arg0: i1, %arg1: index) -> index {
  %0 = builtin.unrealized_conversion_cast %arg1 : index to i32
  spirv.BranchConditional %arg0, ^bb1, ^bb2(%0 : i32)
^bb1:  // pred: ^bb0
  spirv.Branch ^bb2(%0 : i32)
^bb2(%1: i32):  // 2 preds: ^bb0, ^bb1
  %2 = builtin.unrealized_conversion_cast %1 : i32 to index
  return %2 : index
}

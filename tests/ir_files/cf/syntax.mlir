// irkit-opt:

func.func @branches(%arg0: i32, %arg1: i1) {
  cf.assert %arg1, "must hold" {tag}
  cf.cond_br %arg1 weights([3, 1]), ^bb1(%arg0 : i32), ^bb2
^bb1(%0: i32):  // 2 preds: ^bb0, ^bb1
  cf.switch %0 : i32, [
    default: ^bb2,
    4294967295: ^bb1(%arg0 : i32),
    7: ^bb3
  ]
^bb2:  // 2 preds: ^bb0, ^bb1
  cf.switch %arg0 : i32, [
    default: ^bb3]
^bb3:  // 3 preds: ^bb1, ^bb2, ^bb4
  return
^bb4:  // no predecessors
  cf.br ^bb3
}

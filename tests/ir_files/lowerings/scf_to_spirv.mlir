// irkit-opt: --convert-scf-to-spirv

func.func @f(%p: i1, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c2 iter_args(%s = %x) -> f32 {
    %t = scf.if %p -> f32 {
      scf.yield %s : f32
    } else {
      scf.yield %x : f32
    }
    scf.yield %t : f32
  }
  return %r : f32
}
// expect:
spirv.func @f(%arg0: i1, %arg1: f32) -> f32 "None" {
  %cst0_i32 = spirv.Constant 0 : i32
  %cst2_i32 = spirv.Constant 2 : i32
  %0 = spirv.Variable : !spirv.ptr<f32, Function>
  spirv.mlir.loop {
    spirv.Branch ^bb1(%cst0_i32, %arg1 : i32, f32)
  ^bb1(%2: i32, %3: f32):  // 2 preds: ^bb0, ^bb2
    %4 = spirv.SLessThan %2, %cst2_i32 : i32
    spirv.BranchConditional %4, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    %5 = spirv.Variable : !spirv.ptr<f32, Function>
    spirv.mlir.selection {
      spirv.BranchConditional %arg0, ^bb1, ^bb2
    ^bb1:  // pred: ^bb0
      spirv.Store "Function" %5, %3 : f32
      spirv.Branch ^bb3
    ^bb2:  // pred: ^bb0
      spirv.Store "Function" %5, %arg1 : f32
      spirv.Branch ^bb3
    ^bb3:  // 2 preds: ^bb1, ^bb2
      spirv.mlir.merge
    }
    %6 = spirv.Load "Function" %5 : f32
    spirv.Store "Function" %0, %6 : f32
    %7 = spirv.IAdd %2, %cst2_i32 : i32
    spirv.Branch ^bb1(%7, %6 : i32, f32)
  ^bb3:  // pred: ^bb1
    spirv.mlir.merge
  }
  %1 = spirv.Load "Function" %0 : f32
  spirv.ReturnValue %1 : f32
}

// -----

func.func @f(%p: i1, %a: i32) -> i32 {
  %r:2 = scf.while (%n = %a) : (i32) -> (i32, i1) {
    scf.condition(%p) %n, %p : i32, i1
  } do {
  ^bb0(%n: i32, %q: i1):
    scf.yield %n : i32
  }
  return %r#0 : i32
}
// expect:
spirv.func @f(%arg0: i1, %arg1: i32) -> i32 "None" {
  %0 = spirv.Variable : !spirv.ptr<i32, Function>
  %1 = spirv.Variable : !spirv.ptr<i1, Function>
  spirv.mlir.loop {
    spirv.Branch ^bb1(%arg1 : i32)
  ^bb1(%4: i32):  // 2 preds: ^bb0, ^bb2
    spirv.Store "Function" %0, %4 : i32
    spirv.Store "Function" %1, %arg0 : i1
    spirv.BranchConditional %arg0, ^bb2(%4, %arg0 : i32, i1), ^bb3
  ^bb2(%5: i32, %6: i1):  // pred: ^bb1
    spirv.Branch ^bb1(%5 : i32)
  ^bb3:  // pred: ^bb1
    spirv.mlir.merge
  }
  %2 = spirv.Load "Function" %1 : i1
  %3 = spirv.Load "Function" %0 : i32
  spirv.ReturnValue %3 : i32
}

// -----

// differs from MLIR: it leaves the result of a loop with no trips undefined
func.func @f(%n: i32) -> i32 {
  %r = scf.for %i = %n to %n step %n iter_args(%s = %n) -> i32 : i32 {
    scf.yield %i : i32
  }
  return %r : i32
}
// expect:
spirv.func @f(%arg0: i32) -> i32 "None" {
  %0 = spirv.Variable : !spirv.ptr<i32, Function>
  spirv.Store "Function" %0, %arg0 : i32
  spirv.mlir.loop {
    spirv.Branch ^bb1(%arg0, %arg0 : i32, i32)
  ^bb1(%2: i32, %3: i32):  // 2 preds: ^bb0, ^bb2
    %4 = spirv.SLessThan %2, %arg0 : i32
    spirv.BranchConditional %4, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    spirv.Store "Function" %0, %2 : i32
    %5 = spirv.ISub %arg0, %2 : i32
    %6 = spirv.ULessThan %arg0, %5 : i32
    %7 = spirv.Select %6, %arg0, %5 : i1, i32
    %8 = spirv.IAdd %2, %7 : i32
    spirv.Branch ^bb1(%8, %2 : i32, i32)
  ^bb3:  // pred: ^bb1
    spirv.mlir.merge
  }
  %1 = spirv.Load "Function" %0 : i32
  spirv.ReturnValue %1 : i32
}

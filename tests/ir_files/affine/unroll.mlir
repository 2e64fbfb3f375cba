// irkit-opt: '--pass-pipeline=builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))' --mlir-print-local-scope
// The last trip is left over, and carries on from the loop.
func.func @f(%n: index) -> index {
  %r = affine.for %i = 0 to 15 step 3 iter_args(%s = %n) -> (index) {
    %t = arith.addi %s, %i : index
    affine.yield %t : index
  }
  return %r : index
}
// expect:
func.func @f(%arg0: index) -> index {
  %c12 = arith.constant 12 : index
  %0 = affine.for %arg1 = 0 to 12 step 6 iter_args(%arg2 = %arg0) -> (index) {
    %2 = arith.addi %arg2, %arg1 : index
    %3 = affine.apply affine_map<(d0) -> (d0 + 3)>(%arg1)
    %4 = arith.addi %2, %3 : index
    affine.yield %4 : index
  }
  %1 = arith.addi %0, %c12 : index
  return %1 : index
}
// -----
// A size is never negative.
func.func @f(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    "use.it"(%i) : (index) -> ()
  }
  return
}
// expect:
func.func @f(%arg0: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?xf32>
  affine.for %arg1 = 0 to affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%dim] step 2 {
    "use.it"(%arg1) : (index) -> ()
    %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg1)
    "use.it"(%0) : (index) -> ()
  }
  affine.for %arg1 = affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%dim] to %dim {
    "use.it"(%arg1) : (index) -> ()
  }
  return
}
// -----
// differs from MLIR: for %n = -1 its second loop runs from -2
func.func @f(%n: index) {
  affine.for %i = 0 to %n {
    "use.it"(%i) : (index) -> ()
  }
  return
}
// expect:
func.func @f(%arg0: index) {
  affine.for %arg1 = 0 to affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%arg0] step 2 {
    "use.it"(%arg1) : (index) -> ()
    %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg1)
    "use.it"(%0) : (index) -> ()
  }
  affine.for %arg1 = max affine_map<()[s0] -> ((s0 floordiv 2) * 2, 0)>()[%arg0] to %arg0 {
    "use.it"(%arg1) : (index) -> ()
  }
  return
}

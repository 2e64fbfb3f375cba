// irkit-opt: --scf-forall-to-for
func.func @f(%m: memref<4x4xf32>, %x: f32, %n: index) {
  scf.forall (%i, %j) in (4, %n) {
    memref.store %x, %m[%i, %j] : memref<4x4xf32>
  }
  return
}
// expect:
func.func @f(%arg0: memref<4x4xf32>, %arg1: f32, %arg2: index) {
  %c0 = arith.constant 0 : index
  %c0_0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c1_1 = arith.constant 1 : index
  scf.for %arg3 = %c0 to %c4 step %c1 {
    scf.for %arg4 = %c0_0 to %arg2 step %c1_1 {
      memref.store %arg1, %arg0[%arg3, %arg4] : memref<4x4xf32>
    }
  }
  return
}
// -----
// differs from MLIR: it takes only loops that share no tensors
func.func @f(%t: tensor<4x4xf32>, %v: tensor<4xf32>) -> (tensor<4x4xf32>) {
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4x4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %v into %o[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
    }
  }
  return %r : tensor<4x4xf32>
}
// expect:
func.func @f(%arg0: tensor<4x4xf32>, %arg1: tensor<4xf32>) -> tensor<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %0 = scf.for %arg2 = %c0 to %c4 step %c1 iter_args(%arg3 = %arg0) -> (tensor<4x4xf32>) {
    %inserted_slice = tensor.insert_slice %arg1 into %arg3[%arg2, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
    scf.yield %inserted_slice : tensor<4x4xf32>
  }
  return %0 : tensor<4x4xf32>
}

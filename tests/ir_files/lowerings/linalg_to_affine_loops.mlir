// irkit-opt: --convert-linalg-to-affine-loops
func.func @f(%a: memref<?x4xf32>, %b: memref<4xf32>, %c: memref<?xf32>) {
  linalg.matvec ins(%a, %b : memref<?x4xf32>, memref<4xf32>) outs(%c : memref<?xf32>)
  return
}
// expect:
func.func @f(%arg0: memref<?x4xf32>, %arg1: memref<4xf32>, %arg2: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?x4xf32>
  affine.for %arg3 = 0 to %dim {
    affine.for %arg4 = 0 to 4 {
      %0 = affine.load %arg0[%arg3, %arg4] : memref<?x4xf32>
      %1 = affine.load %arg1[%arg4] : memref<4xf32>
      %2 = affine.load %arg2[%arg3] : memref<?xf32>
      %3 = arith.mulf %0, %1 : f32
      %4 = arith.addf %2, %3 : f32
      affine.store %4, %arg2[%arg3] : memref<?xf32>
    }
  }
  return
}
// -----
// differs from MLIR: its affine.for would have an invalid bound
func.func @f(%a: memref<?xf32>, %n: index, %x: f32) {
  scf.for %i = %n to %n step %n {
    %v = memref.subview %a[0] [%i] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
    linalg.fill ins(%x : f32) outs(%v : memref<?xf32, strided<[1]>>)
  }
  return
}
// expect:
func.func @f(%arg0: memref<?xf32>, %arg1: index, %arg2: f32) {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  scf.for %arg3 = %arg1 to %arg1 step %arg1 {
    %subview = memref.subview %arg0[0] [%arg3] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
    scf.for %arg4 = %c0 to %arg3 step %c1 {
      memref.store %arg2, %subview[%arg4] : memref<?xf32, strided<[1]>>
    }
  }
  return
}

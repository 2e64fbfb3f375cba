// irkit-opt: --convert-linalg-to-loops
func.func @f(%a: memref<?x4xf32>, %b: memref<4xf32>, %c: memref<?xf32>) {
  linalg.matvec ins(%a, %b : memref<?x4xf32>, memref<4xf32>) outs(%c : memref<?xf32>)
  return
}
// expect:
func.func @f(%arg0: memref<?x4xf32>, %arg1: memref<4xf32>, %arg2: memref<?xf32>) {
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?x4xf32>
  scf.for %arg3 = %c0 to %dim step %c1 {
    scf.for %arg4 = %c0 to %c4 step %c1 {
      %0 = memref.load %arg0[%arg3, %arg4] : memref<?x4xf32>
      %1 = memref.load %arg1[%arg4] : memref<4xf32>
      %2 = memref.load %arg2[%arg3] : memref<?xf32>
      %3 = arith.mulf %0, %1 : f32
      %4 = arith.addf %2, %3 : f32
      memref.store %4, %arg2[%arg3] : memref<?xf32>
    }
  }
  return
}
// -----
func.func @f(%a: memref<5xf32>, %k: memref<2xf32>, %c: memref<4xf32>) {
  linalg.conv_1d ins(%a, %k : memref<5xf32>, memref<2xf32>) outs(%c : memref<4xf32>)
  return
}
// expect:
#map = affine_map<(d0, d1) -> (d0 + d1)>
func.func @f(%arg0: memref<5xf32>, %arg1: memref<2xf32>, %arg2: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %arg3 = %c0 to %c4 step %c1 {
    scf.for %arg4 = %c0 to %c2 step %c1 {
      %0 = affine.apply #map(%arg3, %arg4)
      %1 = memref.load %arg0[%0] : memref<5xf32>
      %2 = memref.load %arg1[%arg4] : memref<2xf32>
      %3 = memref.load %arg2[%arg3] : memref<4xf32>
      %4 = arith.mulf %1, %2 : f32
      %5 = arith.addf %3, %4 : f32
      memref.store %5, %arg2[%arg3] : memref<4xf32>
    }
  }
  return
}

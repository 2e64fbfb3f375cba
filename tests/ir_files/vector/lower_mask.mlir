// irkit-opt: --lower-vector-mask --mlir-print-local-scope
// The mask of a transfer is in the order of memory, inside and outside.
func.func @f(%m: memref<?x?xf32>, %t: tensor<?x?xf32>, %i: index, %on: vector<4x2xi1>, %pad: f32) -> tensor<?x?xf32> {
  %v = vector.mask %on { vector.transfer_read %m[%i, %i], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<?x?xf32>, vector<2x4xf32> } : vector<4x2xi1> -> vector<2x4xf32>
  %r = vector.mask %on { vector.transfer_write %v, %t[%i, %i] {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<2x4xf32>, tensor<?x?xf32> } : vector<4x2xi1> -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
// expect:
func.func @f(%arg0: memref<?x?xf32>, %arg1: tensor<?x?xf32>, %arg2: index, %arg3: vector<4x2xi1>, %arg4: f32) -> tensor<?x?xf32> {
  %0 = vector.transfer_read %arg0[%arg2, %arg2], %arg4, %arg3 {permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : memref<?x?xf32>, vector<2x4xf32>
  %1 = vector.transfer_write %0, %arg1[%arg2, %arg2], %arg3 {permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : vector<2x4xf32>, tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}
// -----
// A gather and empty regions lose their masks, and a reduction keeps its own.
func.func @f(%m: memref<64xf32>, %i: index, %at: vector<4xi32>, %on: vector<4xi1>, %v: vector<4xf32>) -> f32 {
  %zero = arith.constant dense<0.0> : vector<4xf32>
  %all = arith.constant dense<true> : vector<4xi1>
  %0 = vector.mask %on { vector.gather %m[%i] [%at], %all, %zero : memref<64xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %1 = vector.mask %on { vector.yield %0 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %2 = vector.mask %on, %v { vector.yield %1 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %3 = vector.mask %on { vector.reduction <add>, %2 : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %3 : f32
}
// expect:
func.func @f(%arg0: memref<64xf32>, %arg1: index, %arg2: vector<4xi32>, %arg3: vector<4xi1>, %arg4: vector<4xf32>) -> f32 {
  %cst = arith.constant dense<0.000000e+00> : vector<4xf32>
  %0 = vector.gather %arg0[%arg1] [%arg2], %arg3, %cst : memref<64xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %1 = arith.select %arg3, %0, %arg4 : vector<4xi1>, vector<4xf32>
  %2 = vector.mask %arg3 { vector.reduction <add>, %1 : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %2 : f32
}
// -----
// differs from MLIR: it leaves a read with a passthru, and drops the mask that an op has already
func.func @f(%m: memref<?xf32>, %i: index, %on: vector<4xi1>, %own: vector<4xi1>, %pad: f32, %v: vector<4xf32>) -> vector<4xf32> {
  %r = vector.mask %on, %v { vector.transfer_read %m[%i], %pad, %own : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %r : vector<4xf32>
}
// expect:
func.func @f(%arg0: memref<?xf32>, %arg1: index, %arg2: vector<4xi1>, %arg3: vector<4xi1>, %arg4: f32, %arg5: vector<4xf32>) -> vector<4xf32> {
  %0 = arith.andi %arg2, %arg3 : vector<4xi1>
  %1 = vector.transfer_read %arg0[%arg1], %arg4, %0 : memref<?xf32>, vector<4xf32>
  %2 = arith.select %arg2, %1, %arg5 : vector<4xi1>, vector<4xf32>
  return %2 : vector<4xf32>
}

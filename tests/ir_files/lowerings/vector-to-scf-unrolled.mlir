// irkit-opt: "--convert-vector-to-scf=full-unroll lower-tensors"

// differs from MLIR: it takes a row whose index wraps to be in bounds
func.func @f(%m: memref<?x?xf32>, %i: index, %pad: f32) -> vector<2x3xf32> {
  %r = vector.transfer_read %m[%i, %i], %pad : memref<?x?xf32>, vector<2x3xf32>
  return %r : vector<2x3xf32>
}
// expect:
#map = affine_map<()[s0] -> (s0 + 1)>
func.func @f(%arg0: memref<?x?xf32>, %arg1: index, %arg2: f32) -> vector<2x3xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.broadcast %arg2 : f32 to vector<2x3xf32>
  %dim = memref.dim %arg0, %c0 : memref<?x?xf32>
  %1 = arith.cmpi ugt, %dim, %arg1 : index
  %2 = scf.if %1 -> (vector<2x3xf32>) {
    %6 = vector.transfer_read %arg0[%arg1, %arg1], %arg2 : memref<?x?xf32>, vector<3xf32>
    %7 = vector.insert %6, %0 [0] : vector<3xf32> into vector<2x3xf32>
    scf.yield %7 : vector<2x3xf32>
  } else {
    scf.yield %0 : vector<2x3xf32>
  }
  %dim_0 = memref.dim %arg0, %c0 : memref<?x?xf32>
  %3 = affine.apply #map()[%arg1]
  %4 = arith.cmpi ugt, %dim_0, %3 : index
  %5 = scf.if %4 -> (vector<2x3xf32>) {
    %6 = affine.apply #map()[%arg1]
    %7 = vector.transfer_read %arg0[%6, %arg1], %arg2 : memref<?x?xf32>, vector<3xf32>
    %8 = vector.insert %7, %2 [1] : vector<3xf32> into vector<2x3xf32>
    scf.yield %8 : vector<2x3xf32>
  } else {
    scf.yield %2 : vector<2x3xf32>
  }
  return %5 : vector<2x3xf32>
}
// -----

// differs from MLIR: it takes a row whose index wraps to be in bounds
func.func @f(%t: tensor<4x4xf32>, %i: index, %v: vector<2x3xf32>) -> tensor<4x4xf32> {
  %r = vector.transfer_write %v, %t[%i, %i] : vector<2x3xf32>, tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
// expect:
#map = affine_map<()[s0] -> (s0 + 1)>
func.func @f(%arg0: tensor<4x4xf32>, %arg1: index, %arg2: vector<2x3xf32>) -> tensor<4x4xf32> {
  %c4 = arith.constant 4 : index
  %0 = arith.cmpi ult, %arg1, %c4 : index
  %1 = scf.if %0 -> (tensor<4x4xf32>) {
    %5 = vector.extract %arg2[0] : vector<3xf32> from vector<2x3xf32>
    %6 = vector.transfer_write %5, %arg0[%arg1, %arg1] : vector<3xf32>, tensor<4x4xf32>
    scf.yield %6 : tensor<4x4xf32>
  } else {
    scf.yield %arg0 : tensor<4x4xf32>
  }
  %2 = affine.apply #map()[%arg1]
  %3 = arith.cmpi ult, %2, %c4 : index
  %4 = scf.if %3 -> (tensor<4x4xf32>) {
    %5 = affine.apply #map()[%arg1]
    %6 = vector.extract %arg2[1] : vector<3xf32> from vector<2x3xf32>
    %7 = vector.transfer_write %6, %1[%5, %arg1] : vector<3xf32>, tensor<4x4xf32>
    scf.yield %7 : tensor<4x4xf32>
  } else {
    scf.yield %1 : tensor<4x4xf32>
  }
  return %4 : tensor<4x4xf32>
}
// -----

// differs from MLIR: where the row is out of bounds, it keeps the old one and not the padding.
func.func @f(%m: memref<?x?xf32>, %i: index, %pad: f32, %v: vector<2x1x3xf32>) -> vector<2x1x3xf32> {
  %row = vector.transfer_read %m[%i, %i], %pad : memref<?x?xf32>, vector<1x3xf32>
  %r = vector.insert %row, %v[1] : vector<1x3xf32> into vector<2x1x3xf32>
  return %r : vector<2x1x3xf32>
}
// expect:
func.func @f(%arg0: memref<?x?xf32>, %arg1: index, %arg2: f32, %arg3: vector<2x1x3xf32>) -> vector<2x1x3xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.broadcast %arg2 : f32 to vector<1x3xf32>
  %dim = memref.dim %arg0, %c0 : memref<?x?xf32>
  %1 = arith.cmpi ugt, %dim, %arg1 : index
  %2 = scf.if %1 -> (vector<1x3xf32>) {
    %4 = vector.transfer_read %arg0[%arg1, %arg1], %arg2 : memref<?x?xf32>, vector<3xf32>
    %5 = vector.insert %4, %0 [0] : vector<3xf32> into vector<1x3xf32>
    scf.yield %5 : vector<1x3xf32>
  } else {
    scf.yield %0 : vector<1x3xf32>
  }
  %3 = vector.insert %2, %arg3 [1] : vector<1x3xf32> into vector<2x1x3xf32>
  return %3 : vector<2x1x3xf32>
}

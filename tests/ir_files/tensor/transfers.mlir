// irkit-opt: '--convert-vector-to-scf=full-unroll lower-tensors'
// differs from MLIR: an index is compared unsigned
func.func @row(%d: tensor<?x?xf32>, %n: index, %x: f32) -> (vector<2x2xf32>) {
  %r = vector.transfer_read %d[%n, %n], %x : tensor<?x?xf32>, vector<2x2xf32>
  return %r : vector<2x2xf32>
}
// expect:
#map = affine_map<()[s0] -> (s0 + 1)>
func.func @row(%arg0: tensor<?x?xf32>, %arg1: index, %arg2: f32) -> vector<2x2xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.broadcast %arg2 : f32 to vector<2x2xf32>
  %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
  %1 = arith.cmpi ugt, %dim, %arg1 : index
  %2 = scf.if %1 -> (vector<2x2xf32>) {
    %6 = vector.transfer_read %arg0[%arg1, %arg1], %arg2 : tensor<?x?xf32>, vector<2xf32>
    %7 = vector.insert %6, %0 [0] : vector<2xf32> into vector<2x2xf32>
    scf.yield %7 : vector<2x2xf32>
  } else {
    scf.yield %0 : vector<2x2xf32>
  }
  %dim_0 = tensor.dim %arg0, %c0 : tensor<?x?xf32>
  %3 = affine.apply #map()[%arg1]
  %4 = arith.cmpi ugt, %dim_0, %3 : index
  %5 = scf.if %4 -> (vector<2x2xf32>) {
    %6 = affine.apply #map()[%arg1]
    %7 = vector.transfer_read %arg0[%6, %arg1], %arg2 : tensor<?x?xf32>, vector<2xf32>
    %8 = vector.insert %7, %2 [1] : vector<2xf32> into vector<2x2xf32>
    scf.yield %8 : vector<2x2xf32>
  } else {
    scf.yield %2 : vector<2x2xf32>
  }
  return %5 : vector<2x2xf32>
}

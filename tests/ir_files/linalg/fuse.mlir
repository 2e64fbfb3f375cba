// irkit-opt: --linalg-fuse-elementwise-ops
func.func @f(%t: tensor<4xf32>) -> (tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    %z = arith.negf %x : f32
    linalg.yield %z : f32
  } -> tensor<4xf32>
  %1 = linalg.generic {indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%0 : tensor<4xf32>) outs(%t : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    %z = arith.negf %x : f32
    linalg.yield %z : f32
  } -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
// expect:
#map = affine_map<(d0) -> (-d0 + 3)>
#map1 = affine_map<(d0) -> (d0)>
func.func @f(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tensor.empty() : tensor<4xf32>
  %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel"]} ins(%arg0 : tensor<4xf32>) outs(%0 : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
// -----
func.func @f(%t: tensor<4xf32>, %s: f32) -> (tensor<4xf32>) {
  %0 = linalg.fill ins(%s : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %1 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%0 : tensor<4xf32>) outs(%t : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    %z = arith.negf %x : f32
    linalg.yield %z : f32
  } -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
// expect:
#map = affine_map<(d0) -> (d0)>
func.func @f(%arg0: tensor<4xf32>, %arg1: f32) -> tensor<4xf32> {
  %0 = tensor.empty() : tensor<4xf32>
  %1 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%0 : tensor<4xf32>) {
  ^bb0(%out: f32):
    %2 = arith.negf %arg1 : f32
    linalg.yield %2 : f32
  } -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
// -----
func.func @f(%t: tensor<4xf32>, %m: tensor<2x2xf32>) -> (tensor<4xf32>) {
  %0 = tensor.collapse_shape %m [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  %1 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%0 : tensor<4xf32>) outs(%t : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    %z = arith.negf %x : f32
    linalg.yield %z : f32
  } -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
// expect:
#map = affine_map<(d0, d1) -> (d0, d1)>
func.func @f(%arg0: tensor<4xf32>, %arg1: tensor<2x2xf32>) -> tensor<4xf32> {
  %0 = tensor.empty() : tensor<2x2xf32>
  %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<2x2xf32>) outs(%0 : tensor<2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    %2 = arith.negf %in : f32
    linalg.yield %2 : f32
  } -> tensor<2x2xf32>
  %collapsed = tensor.collapse_shape %1 [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  return %collapsed : tensor<4xf32>
}
// -----
func.func @f(%t: tensor<3x2xi32>) -> (tensor<3x2xi32>) {
  %0 = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %1 = linalg.transpose ins(%0 : tensor<2x3xi32>) outs(%t : tensor<3x2xi32>) permutation = [1, 0]
  return %1 : tensor<3x2xi32>
}
// expect:
func.func @f(%arg0: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %cst = arith.constant dense<[[1, 4], [2, 5], [3, 6]]> : tensor<3x2xi32>
  return %cst : tensor<3x2xi32>
}
// -----
// differs from MLIR: it forgets the elements off the diagonal
func.func @f(%t: tensor<4x4xf32>, %s: f32) -> (tensor<4x4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      outs(%t : tensor<4x4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %s : f32
  } -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}
// expect:
#map = affine_map<(d0) -> (d0, d0)>
func.func @f(%arg0: tensor<4x4xf32>, %arg1: f32) -> tensor<4x4xf32> {
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg0 : tensor<4x4xf32>) {
  ^bb0(%out: f32):
    linalg.yield %arg1 : f32
  } -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}

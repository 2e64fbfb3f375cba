// irkit-opt: --convert-elementwise-to-linalg
func.func @f(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: i1) -> (tensor<?xi1>) {
  %0 = arith.select %c, %a, %b : tensor<?xf32>
  %1 = arith.cmpf olt, %0, %b : tensor<?xf32>
  return %1 : tensor<?xi1>
}
// expect:
#map = affine_map<(d0) -> ()>
#map1 = affine_map<(d0) -> (d0)>
func.func @f(%arg0: tensor<?xf32>, %arg1: tensor<?xf32>, %arg2: i1) -> tensor<?xi1> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map1, #map1], iterator_types = ["parallel"]} ins(%arg2, %arg0, %arg1 : i1, tensor<?xf32>, tensor<?xf32>) outs(%arg0 : tensor<?xf32>) {
  ^bb0(%in: i1, %in_0: f32, %in_1: f32, %out: f32):
    %3 = arith.select %in, %in_0, %in_1 : f32
    linalg.yield %3 : f32
  } -> tensor<?xf32>
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %0, %c0 : tensor<?xf32>
  %1 = tensor.empty(%dim) : tensor<?xi1>
  %2 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel"]} ins(%0, %arg1 : tensor<?xf32>, tensor<?xf32>) outs(%1 : tensor<?xi1>) {
  ^bb0(%in: f32, %in_0: f32, %out: i1):
    %3 = arith.cmpf olt, %in, %in_0 : f32
    linalg.yield %3 : i1
  } -> tensor<?xi1>
  return %2 : tensor<?xi1>
}

// irkit-opt:
#map = affine_map<(d0, d1, d2) -> (d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map3 = affine_map<(d0) -> (d0)>
func.func @f(%arg0: tensor<4x4xf32>, %arg1: tensor<4x4xi8>, %arg2: memref<4x4xf32>, %arg3: tensor<4x4xi1>, %arg4: f64, %arg5: i32, %arg6: tensor<4xf32>, %arg7: tensor<1x1x1xf32>, %arg8: tensor<1x4x1xf32>, %arg9: tensor<4x4xindex>, %arg10: tensor<4x4xcomplex<f32>>) {
  %0 = linalg.matmul ins(%arg0, %arg1 : tensor<4x4xf32>, tensor<4x4xi8>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = linalg.matmul indexing_maps = [#map, #map1, #map2] {cast = #linalg.type_fn<cast_signed>, foo} ins(%arg0, %arg1 : tensor<4x4xf32>, tensor<4x4xi8>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.contract indexing_maps = [#map, #map1, #map2] {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0, %arg1 : tensor<4x4xf32>, tensor<4x4xi8>) outs(%arg3 : tensor<4x4xi1>) -> tensor<4x4xi1>
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<reciprocal> ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
  %4 = linalg.fill_rng_2d ins(%arg4, %arg4, %arg5 : f64, f64, i32) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
  %mapped = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) {foo}
  %reduced = linalg.reduce { arith.subf } ins(%arg0 : tensor<4x4xf32>) outs(%arg6 : tensor<4xf32>) dimensions = [0]  {foo}
  %transposed = linalg.transpose ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) permutation = [1, 0]  {foo}
  %5 = linalg.pooling_nwc_sum {strides = dense<1> : tensor<1xi64>} ins(%arg8, %arg6 : tensor<1x4x1xf32>, tensor<4xf32>) outs(%arg7 : tensor<1x1x1xf32>) -> tensor<1x1x1xf32>
  %6 = linalg.copy ins(%arg9 : tensor<4x4xindex>) outs(%arg1 : tensor<4x4xi8>) -> tensor<4x4xi8>
  %mapped_0 = linalg.map outs(%arg0 : tensor<4x4xf32>)
    (%init: f32) {
      linalg.yield %init : f32
    }
  %reduced_1 = linalg.reduce ins(%arg0 : tensor<4x4xf32>) outs(%arg6 : tensor<4xf32>) dimensions = [0]
    (%in: f32, %init: f32) {
      linalg.yield %init : f32
    }
  %7 = linalg.max ins(%arg3, %arg3 : tensor<4x4xi1>, tensor<4x4xi1>) outs(%arg3 : tensor<4x4xi1>) -> tensor<4x4xi1>
  %8 = linalg.generic {doc = "x", indexing_maps = [#map3], iterator_types = ["parallel"], library_call = "y"} outs(%arg6 : tensor<4xf32>) attrs =  {bar, foo} {
  ^bb0(%out: f32):
    linalg.yield %out : f32
  } -> tensor<4xf32>
  return
}
// -----
func.func @f(%arg0: tensor<4x4xf32>, %arg1: tensor<2x?x3x?xf32>, %arg2: f32, %arg3: index) {
  %pack = linalg.pack %arg0 padding_value(%arg2 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [3, %arg3] into %arg1 : tensor<4x4xf32> -> tensor<2x?x3x?xf32>
  %unpack = linalg.unpack %pack outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [3, %arg3] into %arg0 : tensor<2x?x3x?xf32> -> tensor<4x4xf32>
  %0 = linalg.softmax dimension(1) ins(%unpack : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

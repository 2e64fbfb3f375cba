// irkit-opt: --canonicalize
func.func @f(%t: tensor<4x4xf32>) -> (tensor<4x4xf32>) {
  %0 = linalg.transpose ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) permutation = [1, 0]
  %1 = linalg.transpose ins(%0 : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) permutation = [1, 0]
  return %1 : tensor<4x4xf32>
}
// expect:
func.func @f(%arg0: tensor<4x4xf32>) -> tensor<4x4xf32> {
  return %arg0 : tensor<4x4xf32>
}
// -----
func.func @f(%v: tensor<4xf32>, %t: tensor<4x4xf32>, %u: tensor<2x4x4xf32>) -> (tensor<2x4x4xf32>) {
  %0 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%t : tensor<4x4xf32>) dimensions = [1]
  %1 = linalg.broadcast ins(%0 : tensor<4x4xf32>) outs(%u : tensor<2x4x4xf32>) dimensions = [0]
  return %1 : tensor<2x4x4xf32>
}
// expect:
func.func @f(%arg0: tensor<4xf32>, %arg1: tensor<4x4xf32>, %arg2: tensor<2x4x4xf32>) -> tensor<2x4x4xf32> {
  %broadcasted = linalg.broadcast ins(%arg0 : tensor<4xf32>) outs(%arg2 : tensor<2x4x4xf32>) dimensions = [0, 2]
  return %broadcasted : tensor<2x4x4xf32>
}
// -----
func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> (f32, tensor<6xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %1 = tensor.extract %0[%i] : tensor<4xf32>
  %2 = tensor.pad %0 low[1] high[1] {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %1, %2 : f32, tensor<6xf32>
}
// expect:
func.func @f(%arg0: tensor<4xf32>, %arg1: f32, %arg2: index) -> (f32, tensor<6xf32>) {
  %0 = tensor.empty() : tensor<6xf32>
  %1 = linalg.fill ins(%arg1 : f32) outs(%0 : tensor<6xf32>) -> tensor<6xf32>
  return %arg1, %1 : f32, tensor<6xf32>
}
// -----
func.func @f(%t: tensor<4xf32>, %d: tensor<?xf32>) -> (tensor<?xf32>) {
  %0 = linalg.exp ins(%t : tensor<4xf32>) outs(%d : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
// expect:
func.func @f(%arg0: tensor<4xf32>, %arg1: tensor<?xf32>) -> tensor<?xf32> {
  %cast = tensor.cast %arg1 : tensor<?xf32> to tensor<4xf32>
  %0 = linalg.exp ins(%arg0 : tensor<4xf32>) outs(%cast : tensor<4xf32>) -> tensor<4xf32>
  %cast_0 = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
  return %cast_0 : tensor<?xf32>
}
// -----
func.func @f(%m: memref<4xf32>, %e: memref<0xf32>, %x: f32) {
  linalg.copy ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  linalg.fill ins(%x : f32) outs(%e : memref<0xf32>)
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%0 : memref<?xf32>)
  return
}
// expect:
func.func @f(%arg0: memref<4xf32>, %arg1: memref<0xf32>, %arg2: f32) {
  linalg.fill ins(%arg2 : f32) outs(%arg0 : memref<4xf32>)
  return
}
// -----
func.func @f(%t: tensor<4xf32>, %p: tensor<2x2xf32>) -> (tensor<4xf32>) {
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4xf32> -> tensor<2x2xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x2xf32> -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
// expect:
func.func @f(%arg0: tensor<4xf32>, %arg1: tensor<2x2xf32>) -> tensor<4xf32> {
  return %arg0 : tensor<4xf32>
}
// -----
// differs from MLIR: it takes the whole input, though only the diagonal is copied
func.func @f(%t: tensor<4x4xf32>, %u: tensor<4x4xf32>) -> (tensor<4x4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%t : tensor<4x4xf32>) outs(%u : tensor<4x4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}
// expect:
#map = affine_map<(d0) -> (d0, d0)>
func.func @f(%arg0: tensor<4x4xf32>, %arg1: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg0 : tensor<4x4xf32>) outs(%arg1 : tensor<4x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}
// -----
func.func @f(%p: tensor<2x4xf32>, %t: tensor<8xf32>) -> (tensor<5xf32>, tensor<4xf32>) {
  %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xf32> -> tensor<8xf32>
  %1 = tensor.extract_slice %0[0] [5] [1] : tensor<8xf32> to tensor<5xf32>
  %2 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xf32> -> tensor<8xf32>
  %3 = tensor.extract_slice %2[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %1, %3 : tensor<5xf32>, tensor<4xf32>
}
// expect:
func.func @f(%arg0: tensor<2x4xf32>, %arg1: tensor<8xf32>) -> (tensor<5xf32>, tensor<4xf32>) {
  %extracted_slice = tensor.extract_slice %arg1[0] [5] [1] : tensor<8xf32> to tensor<5xf32>
  %unpack = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [4] into %extracted_slice : tensor<2x4xf32> -> tensor<5xf32>
  %unpack_0 = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [4] into %arg1 : tensor<2x4xf32> -> tensor<8xf32>
  %extracted_slice_1 = tensor.extract_slice %unpack_0[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %unpack, %extracted_slice_1 : tensor<5xf32>, tensor<4xf32>
}
// -----
func.func @f(%v: tensor<4xf32>, %t: tensor<16xf32>, %x: f32) -> (tensor<16xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<16xf32>) -> tensor<16xf32>
  %1 = tensor.pad %v low[1] high[1] {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  %2 = tensor.insert_slice %1 into %0[0] [6] [1] : tensor<6xf32> into tensor<16xf32>
  %3 = tensor.insert_slice %1 into %2[10] [6] [1] : tensor<6xf32> into tensor<16xf32>
  %4 = tensor.insert_slice %1 into %3[3] [6] [1] : tensor<6xf32> into tensor<16xf32>
  return %4 : tensor<16xf32>
}
// expect:
func.func @f(%arg0: tensor<4xf32>, %arg1: tensor<16xf32>, %arg2: f32) -> tensor<16xf32> {
  %0 = linalg.fill ins(%arg2 : f32) outs(%arg1 : tensor<16xf32>) -> tensor<16xf32>
  %padded = tensor.pad %arg0 low[1] high[1] {
  ^bb0(%arg3: index):
    tensor.yield %arg2 : f32
  } : tensor<4xf32> to tensor<6xf32>
  %inserted_slice = tensor.insert_slice %arg0 into %0[1] [4] [1] : tensor<4xf32> into tensor<16xf32>
  %inserted_slice_0 = tensor.insert_slice %arg0 into %inserted_slice[11] [4] [1] : tensor<4xf32> into tensor<16xf32>
  %inserted_slice_1 = tensor.insert_slice %padded into %inserted_slice_0[3] [6] [1] : tensor<6xf32> into tensor<16xf32>
  return %inserted_slice_1 : tensor<16xf32>
}
// -----
func.func @f(%t: tensor<4xf32>) -> (tensor<?xf32>) {
  %0 = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %1 = linalg.softmax dimension(0) ins(%0 : tensor<?xf32>) outs(%0 : tensor<?xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}
// expect:
func.func @f(%arg0: tensor<4xf32>) -> tensor<?xf32> {
  %0 = linalg.softmax dimension(0) ins(%arg0 : tensor<4xf32>) outs(%arg0 : tensor<4xf32>) -> tensor<4xf32>
  %cast = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
  return %cast : tensor<?xf32>
}

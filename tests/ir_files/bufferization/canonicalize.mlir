// irkit-opt: --canonicalize
func.func @round_trips(%t: tensor<4xf32>, %m: memref<4xf32>, %s: memref<4xf32, strided<[?], offset: ?>>) -> (tensor<4xf32>, memref<4xf32>, memref<4xf32, strided<[?], offset: ?>>, memref<4xf32>) {
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %1 = bufferization.to_tensor %0 : memref<4xf32> to tensor<4xf32>
  %2 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %3 = bufferization.to_buffer %2 : tensor<4xf32> to memref<4xf32>
  %4 = bufferization.to_buffer %2 : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %5 = bufferization.to_tensor %s : memref<4xf32, strided<[?], offset: ?>> to tensor<4xf32>
  %6 = bufferization.to_buffer %5 : tensor<4xf32> to memref<4xf32>
  return %1, %3, %4, %6 : tensor<4xf32>, memref<4xf32>, memref<4xf32, strided<[?], offset: ?>>, memref<4xf32>
}
// expect:
func.func @round_trips(%arg0: tensor<4xf32>, %arg1: memref<4xf32>, %arg2: memref<4xf32, strided<[?], offset: ?>>) -> (tensor<4xf32>, memref<4xf32>, memref<4xf32, strided<[?], offset: ?>>, memref<4xf32>) {
  %cast = memref.cast %arg1 : memref<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %alloc = memref.alloc() : memref<4xf32>
  memref.copy %arg2, %alloc : memref<4xf32, strided<[?], offset: ?>> to memref<4xf32>
  return %arg0, %arg1, %cast, %alloc : tensor<4xf32>, memref<4xf32>, memref<4xf32, strided<[?], offset: ?>>, memref<4xf32>
}
// -----
// differs from MLIR: it takes the load from the tensor, and so misses the store
func.func @written_between(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.store %x, %0[%i] : memref<4xf32>
  %1 = bufferization.to_tensor %0 : memref<4xf32> to tensor<4xf32>
  %2 = memref.load %0[%i] : memref<4xf32>
  return %1, %2 : tensor<4xf32>, f32
}
// expect:
func.func @written_between(%arg0: tensor<4xf32>, %arg1: f32, %arg2: index) -> (tensor<4xf32>, f32) {
  %0 = bufferization.to_buffer %arg0 : tensor<4xf32> to memref<4xf32>
  memref.store %arg1, %0[%arg2] : memref<4xf32>
  %1 = bufferization.to_tensor %0 : memref<4xf32> to tensor<4xf32>
  %2 = memref.load %0[%arg2] : memref<4xf32>
  return %1, %2 : tensor<4xf32>, f32
}
// -----
func.func @across(%t: tensor<?xf32>, %m: memref<?xf32>, %s: tensor<4xf32>, %i: index) -> (index, index, f32, memref<?xf32>) {
  %0 = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
  %1 = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %2 = memref.dim %0, %i : memref<?xf32>
  %3 = tensor.dim %1, %i : tensor<?xf32>
  %4 = memref.load %0[%i] : memref<?xf32>
  %5 = tensor.cast %s : tensor<4xf32> to tensor<?xf32>
  %6 = bufferization.to_buffer %5 : tensor<?xf32> to memref<?xf32>
  return %2, %3, %4, %6 : index, index, f32, memref<?xf32>
}
// expect:
func.func @across(%arg0: tensor<?xf32>, %arg1: memref<?xf32>, %arg2: tensor<4xf32>, %arg3: index) -> (index, index, f32, memref<?xf32>) {
  %dim = tensor.dim %arg0, %arg3 : tensor<?xf32>
  %dim_0 = memref.dim %arg1, %arg3 : memref<?xf32>
  %extracted = tensor.extract %arg0[%arg3] : tensor<?xf32>
  %0 = bufferization.to_buffer %arg2 : tensor<4xf32> to memref<4xf32>
  %cast = memref.cast %0 : memref<4xf32> to memref<?xf32>
  return %dim, %dim_0, %extracted, %cast : index, index, f32, memref<?xf32>
}
// -----
func.func @sizes(%n: index) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = bufferization.alloc_tensor(%c4) : tensor<?xf32>
  %1 = bufferization.alloc_tensor(%n) : tensor<?xf32>
  %2 = tensor.dim %1, %c0 : tensor<?xf32>
  return %0, %2 : tensor<?xf32>, index
}
// expect:
func.func @sizes(%arg0: index) -> (tensor<?xf32>, index) {
  %0 = bufferization.alloc_tensor() : tensor<4xf32>
  %cast = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
  %1 = bufferization.alloc_tensor(%arg0) : tensor<?xf32>
  return %cast, %arg0 : tensor<?xf32>, index
}
// -----
func.func @clones(%m: memref<4xf32>, %n: memref<4xf32>) -> memref<?xf32> {
  %0 = bufferization.clone %m : memref<4xf32> to memref<?xf32>
  memref.dealloc %m : memref<4xf32>
  %unused = bufferization.clone %n : memref<4xf32> to memref<4xf32>
  return %0 : memref<?xf32>
}
// expect:
func.func @clones(%arg0: memref<4xf32>, %arg1: memref<4xf32>) -> memref<?xf32> {
  %cast = memref.cast %arg0 : memref<4xf32> to memref<?xf32>
  return %cast : memref<?xf32>
}
// -----
func.func @frees(%m: memref<4xf32>, %n: memref<4xf32>, %k: memref<4xf32>, %a: i1, %b: i1) -> (i1, i1, i1) {
  %false = arith.constant false
  %0:2 = bufferization.dealloc (%m, %m, %n : memref<4xf32>, memref<4xf32>, memref<4xf32>) if (%a, %b, %false) retain (%k, %k : memref<4xf32>, memref<4xf32>)
  %new = memref.alloc() : memref<4xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %new : memref<4xf32> -> memref<f32>, index, index, index
  %1 = bufferization.dealloc (%base : memref<f32>) if (%a) retain (%k : memref<4xf32>)
  return %0#0, %0#1, %1 : i1, i1, i1
}
// expect:
func.func @frees(%arg0: memref<4xf32>, %arg1: memref<4xf32>, %arg2: memref<4xf32>, %arg3: i1, %arg4: i1) -> (i1, i1, i1) {
  %false = arith.constant false
  %0 = arith.ori %arg3, %arg4 : i1
  %1 = bufferization.dealloc (%arg0 : memref<4xf32>) if (%0) retain (%arg2 : memref<4xf32>)
  return %1, %1, %false : i1, i1, i1
}

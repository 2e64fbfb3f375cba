// irkit-opt: --one-shot-bufferize
func.func @argument(%t: tensor<?xf32>, %x: f32, %i: index) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = tensor.insert %x into %t[%i] : tensor<?xf32>
  %1 = linalg.fill ins(%x : f32) outs(%t : tensor<?xf32>) -> tensor<?xf32>
  return %0, %1 : tensor<?xf32>, tensor<?xf32>
}
// expect:
func.func @argument(%arg0: tensor<?xf32>, %arg1: f32, %arg2: index) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = bufferization.to_buffer %arg0 : tensor<?xf32> to memref<?xf32, strided<[?], offset: ?>>
  %1 = bufferization.to_buffer %arg0 : tensor<?xf32> to memref<?xf32, strided<[?], offset: ?>>
  %c0 = arith.constant 0 : index
  %dim = memref.dim %1, %c0 : memref<?xf32, strided<[?], offset: ?>>
  %alloc = memref.alloc(%dim) {alignment = 64 : i64} : memref<?xf32>
  memref.copy %1, %alloc : memref<?xf32, strided<[?], offset: ?>> to memref<?xf32>
  memref.store %arg1, %alloc[%arg2] : memref<?xf32>
  %2 = bufferization.to_tensor %alloc : memref<?xf32> to tensor<?xf32>
  %c0_0 = arith.constant 0 : index
  %dim_1 = memref.dim %0, %c0_0 : memref<?xf32, strided<[?], offset: ?>>
  %alloc_2 = memref.alloc(%dim_1) {alignment = 64 : i64} : memref<?xf32>
  linalg.fill ins(%arg1 : f32) outs(%alloc_2 : memref<?xf32>)
  %3 = bufferization.to_tensor %alloc_2 : memref<?xf32> to tensor<?xf32>
  return %2, %3 : tensor<?xf32>, tensor<?xf32>
}
// -----
func.func @constants(%i: index) -> (f32, f32, f32) {
  %a = arith.constant dense<1.0> : tensor<4xf32>
  %b = arith.constant dense<2.0> : tensor<4xf32>
  %c = arith.constant dense<1.0> : tensor<4xf32>
  %0 = tensor.extract %a[%i] : tensor<4xf32>
  %1 = tensor.extract %b[%i] : tensor<4xf32>
  %2 = tensor.extract %c[%i] : tensor<4xf32>
  return %0, %1, %2 : f32, f32, f32
}
// expect:
memref.global "private" constant @__constant_4xf32_0 : memref<4xf32> = dense<2.000000e+00> {alignment = 64 : i64}
memref.global "private" constant @__constant_4xf32 : memref<4xf32> = dense<1.000000e+00> {alignment = 64 : i64}
func.func @constants(%arg0: index) -> (f32, f32, f32) {
  %0 = memref.get_global @__constant_4xf32 : memref<4xf32>
  %1 = memref.get_global @__constant_4xf32_0 : memref<4xf32>
  %2 = memref.get_global @__constant_4xf32 : memref<4xf32>
  %3 = memref.load %0[%arg0] : memref<4xf32>
  %4 = memref.load %1[%arg0] : memref<4xf32>
  %5 = memref.load %2[%arg0] : memref<4xf32>
  return %3, %4, %5 : f32, f32, f32
}
// -----
func.func @new(%x: f32, %n: index, %t: tensor<4xf32>) -> (tensor<2x1xf32>, tensor<?xf32>, tensor<?xindex>, tensor<8xf32>, tensor<8xf32>) {
  %0 = tensor.from_elements %x, %x : tensor<2x1xf32>
  %1 = tensor.splat %x[%n] : tensor<?xf32>
  %2 = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  %3 = tensor.concat dim(0) %t, %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %4 = tensor.pad %t low[1] high[3] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<8xf32>
  return %0, %1, %2, %3, %4 : tensor<2x1xf32>, tensor<?xf32>, tensor<?xindex>, tensor<8xf32>, tensor<8xf32>
}
// expect:
func.func @new(%arg0: f32, %arg1: index, %arg2: tensor<4xf32>) -> (tensor<2x1xf32>, tensor<?xf32>, tensor<?xindex>, tensor<8xf32>, tensor<8xf32>) {
  %0 = bufferization.to_buffer %arg2 : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %1 = bufferization.to_buffer %arg2 : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %2 = bufferization.to_buffer %arg2 : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<2x1xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %arg0, %alloc[%c0, %c0] : memref<2x1xf32>
  memref.store %arg0, %alloc[%c1, %c0] : memref<2x1xf32>
  %3 = bufferization.to_tensor %alloc : memref<2x1xf32> to tensor<2x1xf32>
  %alloc_0 = memref.alloc(%arg1) {alignment = 64 : i64} : memref<?xf32>
  linalg.map outs(%alloc_0 : memref<?xf32>)
    (%init: f32) {
      linalg.yield %arg0 : f32
    }
  %4 = bufferization.to_tensor %alloc_0 : memref<?xf32> to tensor<?xf32>
  %alloc_1 = memref.alloc(%arg1) {alignment = 64 : i64} : memref<?xindex>
  linalg.map outs(%alloc_1 : memref<?xindex>)
    (%init: index) {
      %8 = linalg.index 0 : index
      linalg.yield %8 : index
    }
  %5 = bufferization.to_tensor %alloc_1 : memref<?xindex> to tensor<?xindex>
  %alloc_2 = memref.alloc() {alignment = 64 : i64} : memref<8xf32>
  %subview = memref.subview %alloc_2[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  memref.copy %2, %subview : memref<4xf32, strided<[?], offset: ?>> to memref<4xf32, strided<[1]>>
  %subview_3 = memref.subview %alloc_2[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.copy %1, %subview_3 : memref<4xf32, strided<[?], offset: ?>> to memref<4xf32, strided<[1], offset: 4>>
  %6 = bufferization.to_tensor %alloc_2 : memref<8xf32> to tensor<8xf32>
  %alloc_4 = memref.alloc() {alignment = 64 : i64} : memref<8xf32>
  linalg.map outs(%alloc_4 : memref<8xf32>)
    (%init: f32) {
      %8 = linalg.index 0 : index
      linalg.yield %arg0 : f32
    }
  %subview_5 = memref.subview %alloc_4[1] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 1>>
  memref.copy %0, %subview_5 : memref<4xf32, strided<[?], offset: ?>> to memref<4xf32, strided<[1], offset: 1>>
  %7 = bufferization.to_tensor %alloc_4 : memref<8xf32> to tensor<8xf32>
  return %3, %4, %5, %6, %7 : tensor<2x1xf32>, tensor<?xf32>, tensor<?xindex>, tensor<8xf32>, tensor<8xf32>
}
// -----
func.func @given(%m: memref<4xf32>, %out: memref<4xf32>, %x: f32, %i: index) {
  %0 = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %1 = tensor.insert %x into %0[%i] : tensor<4xf32>
  bufferization.materialize_in_destination %1 in writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  %2 = bufferization.alloc_tensor() copy(%1) {memory_space = 1 : i64} : tensor<4xf32>
  bufferization.dealloc_tensor %2 : tensor<4xf32>
  return
}
// expect:
func.func @given(%arg0: memref<4xf32>, %arg1: memref<4xf32>, %arg2: f32, %arg3: index) {
  memref.store %arg2, %arg0[%arg3] : memref<4xf32>
  memref.copy %arg0, %arg1 : memref<4xf32> to memref<4xf32>
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xf32, 1>
  memref.copy %arg0, %alloc : memref<4xf32> to memref<4xf32, 1>
  memref.dealloc %alloc : memref<4xf32, 1>
  return
}
// -----
func.func @f(%m: memref<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{to_tensor ops without `restrict` are not supported}}
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  return %0 : tensor<4xf32>
}
// -----
func.func @f(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{op was not bufferized}}
  %0 = arith.addf %t, %t : tensor<4xf32>
  return %0 : tensor<4xf32>
}
// -----
func.func @f(%t: tensor<4xf32>, %d: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{not bufferizable under the given constraints: would write to read-only buffer}}
  %0 = bufferization.materialize_in_destination %t in %d : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// irkit-opt: '--one-shot-bufferize=allow-unknown-ops unknown-type-conversion=identity-layout-map buffer-alignment=16 dialect-filter=tensor,bufferization'
func.func @partly(%x: f32, %i: index) -> tensor<4xf32> {
  %0 = arith.constant dense<1.0> : tensor<4xf32>
  %1 = tensor.insert %x into %0[%i] : tensor<4xf32>
  %2 = linalg.add ins(%1, %1 : tensor<4xf32>, tensor<4xf32>) outs(%1 : tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
// expect:
func.func @partly(%arg0: f32, %arg1: index) -> tensor<4xf32> {
  %cst = arith.constant dense<1.000000e+00> : tensor<4xf32>
  %0 = bufferization.to_buffer %cst : tensor<4xf32> to memref<4xf32>
  %alloc = memref.alloc() {alignment = 16 : i64} : memref<4xf32>
  memref.copy %0, %alloc : memref<4xf32> to memref<4xf32>
  memref.store %arg0, %alloc[%arg1] : memref<4xf32>
  %1 = bufferization.to_tensor %alloc : memref<4xf32> to tensor<4xf32>
  %2 = linalg.add ins(%1, %1 : tensor<4xf32>, tensor<4xf32>) outs(%1 : tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// irkit-opt:
func.func @all(%arg0: tensor<?xf32>, %arg1: memref<?xf32>, %arg2: index, %arg3: i1) {
  %0 = bufferization.alloc_tensor(%arg2) size_hint=%arg2 {memory_space = 1 : i64} : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%arg0) : tensor<?xf32>
  bufferization.dealloc_tensor %0 : tensor<?xf32>
  %2 = bufferization.to_tensor %arg1 restrict writable : memref<?xf32> to tensor<?xf32>
  %3 = bufferization.to_buffer %arg0 read_only : tensor<?xf32> to memref<?xf32>
  %4 = bufferization.materialize_in_destination %arg0 in %1 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %arg0 in restrict writable %arg1 : (tensor<?xf32>, memref<?xf32>) -> ()
  %5 = bufferization.clone %arg1 : memref<?xf32> to memref<?xf32>
  %6 = bufferization.dealloc (%5, %3 : memref<?xf32>, memref<?xf32>) if (%arg3, %arg3) retain (%arg1 : memref<?xf32>)
  bufferization.dealloc
  return
}
// -----
func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{dynamic sizes not needed when copying a tensor}}
  %0 = bufferization.alloc_tensor(%n) copy(%t) : tensor<?xf32>
  return
}
// -----
func.func @f() {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = bufferization.alloc_tensor() : tensor<?xf32>
  return
}
// -----
func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{shapes do not match}}
  // expected-error @below {{failed to verify that specified tensor and buffer types match}}
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<?xf32>
  return
}
// -----
func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error @below {{'writable' must be specified if and only if}}
  bufferization.materialize_in_destination %t in %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}
// -----
func.func @f(%t: tensor<4xf32>, %d: tensor<8xf32>) {
  // expected-error @below {{source/destination shapes are incompatible}}
  %0 = bufferization.materialize_in_destination %t in %d : (tensor<4xf32>, tensor<8xf32>) -> tensor<8xf32>
  return
}
// -----
func.func @f(%m: memref<4xf32>, %c: i1) {
  // expected-error @below {{must have the same number of conditions as memrefs}}
  bufferization.dealloc (%m : memref<4xf32>) if (%c, %c)
  return
}

// irkit-opt: --convert-bufferization-to-memref
func.func @clones(%m: memref<?xf32>, %s: memref<4xf32, strided<[?], offset: ?>>, %u: memref<*xf32>) -> (memref<?xf32>, memref<4xf32, strided<[?], offset: ?>>, memref<*xf32>) {
  %0 = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  %1 = bufferization.clone %s : memref<4xf32, strided<[?], offset: ?>> to memref<4xf32, strided<[?], offset: ?>>
  %2 = bufferization.clone %u : memref<*xf32> to memref<*xf32>
  return %0, %1, %2 : memref<?xf32>, memref<4xf32, strided<[?], offset: ?>>, memref<*xf32>
}
// expect:
func.func @clones(%arg0: memref<?xf32>, %arg1: memref<4xf32, strided<[?], offset: ?>>, %arg2: memref<*xf32>) -> (memref<?xf32>, memref<4xf32, strided<[?], offset: ?>>, memref<*xf32>) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?xf32>
  %alloc = memref.alloc(%dim) : memref<?xf32>
  memref.copy %arg0, %alloc : memref<?xf32> to memref<?xf32>
  %alloc_0 = memref.alloc() : memref<4xf32>
  %cast = memref.cast %alloc_0 : memref<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  memref.copy %arg1, %cast : memref<4xf32, strided<[?], offset: ?>> to memref<4xf32, strided<[?], offset: ?>>
  %c0_1 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = memref.rank %arg2 : memref<*xf32>
  %alloca = memref.alloca(%0) : memref<?xindex>
  %1 = scf.for %arg3 = %c0_1 to %0 step %c1 iter_args(%arg4 = %c1) -> (index) {
    %dim_3 = memref.dim %arg2, %arg3 : memref<*xf32>
    memref.store %dim_3, %alloca[%arg3] : memref<?xindex>
    %2 = arith.muli %arg4, %dim_3 : index
    scf.yield %2 : index
  }
  %alloc_2 = memref.alloc(%1) : memref<?xf32>
  %reshape = memref.reshape %alloc_2(%alloca) : (memref<?xf32>, memref<?xindex>) -> memref<*xf32>
  memref.copy %arg2, %reshape : memref<*xf32> to memref<*xf32>
  return %alloc, %cast, %reshape : memref<?xf32>, memref<4xf32, strided<[?], offset: ?>>, memref<*xf32>
}
// -----
func.func @frees(%m: memref<4xf32>, %n: memref<4xf32>, %k: memref<4xf32>, %c: i1) -> i1 {
  bufferization.dealloc (%m : memref<4xf32>) if (%c)
  %0 = bufferization.dealloc (%n : memref<4xf32>) if (%c) retain (%k : memref<4xf32>)
  return %0 : i1
}
// expect:
func.func @frees(%arg0: memref<4xf32>, %arg1: memref<4xf32>, %arg2: memref<4xf32>, %arg3: i1) -> i1 {
  scf.if %arg3 {
    memref.dealloc %arg0 : memref<4xf32>
  }
  %intptr = memref.extract_aligned_pointer_as_index %arg1 : memref<4xf32> -> index
  %intptr_0 = memref.extract_aligned_pointer_as_index %arg2 : memref<4xf32> -> index
  %0 = arith.cmpi ne, %intptr, %intptr_0 : index
  %1 = arith.andi %0, %arg3 : i1
  scf.if %1 {
    memref.dealloc %arg1 : memref<4xf32>
  }
  %true = arith.constant true
  %2 = arith.xori %0, %true : i1
  %3 = arith.andi %2, %arg3 : i1
  return %3 : i1
}
// -----
func.func @border(%m: memref<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{failed to legalize operation 'bufferization.to_tensor'}}
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  return %0 : tensor<4xf32>
}

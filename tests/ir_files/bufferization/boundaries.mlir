// irkit-opt: --one-shot-bufferize=bufferize-function-boundaries
func.func @tiles(%t: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = scf.for %i = %c0 to %n step %c4 iter_args(%all = %t) -> (tensor<8xf32>) {
    %tile = tensor.extract_slice %all[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %new = linalg.add ins(%tile, %tile : tensor<4xf32>, tensor<4xf32>) outs(%tile : tensor<4xf32>) -> tensor<4xf32>
    %next = tensor.insert_slice %new into %all[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %0 : tensor<8xf32>
}
// expect:
func.func @tiles(%arg0: memref<8xf32, strided<[?], offset: ?>>, %arg1: f32, %arg2: index) -> memref<8xf32, strided<[?], offset: ?>> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = scf.for %arg3 = %c0 to %arg2 step %c4 iter_args(%arg4 = %arg0) -> (memref<8xf32, strided<[?], offset: ?>>) {
    %subview = memref.subview %arg4[%arg3] [4] [1] : memref<8xf32, strided<[?], offset: ?>> to memref<4xf32, strided<[?], offset: ?>>
    linalg.add ins(%subview, %subview : memref<4xf32, strided<[?], offset: ?>>, memref<4xf32, strided<[?], offset: ?>>) outs(%subview : memref<4xf32, strided<[?], offset: ?>>)
    %subview_0 = memref.subview %arg4[%arg3] [4] [1] : memref<8xf32, strided<[?], offset: ?>> to memref<4xf32, strided<[?], offset: ?>>
    memref.copy %subview, %subview_0 : memref<4xf32, strided<[?], offset: ?>> to memref<4xf32, strided<[?], offset: ?>>
    scf.yield %arg4 : memref<8xf32, strided<[?], offset: ?>>
  }
  return %0 : memref<8xf32, strided<[?], offset: ?>>
}
// -----
func.func @threads(%t: tensor<2x4xf32>, %x: f32) -> tensor<2x4xf32> {
  %scratch = tensor.empty() : tensor<4xf32>
  %0 = scf.forall (%i) in (2) shared_outs(%all = %t) -> (tensor<2x4xf32>) {
    %row = linalg.fill ins(%x : f32) outs(%scratch : tensor<4xf32>) -> tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %all[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<2x4xf32>
    }
  }
  return %0 : tensor<2x4xf32>
}
// expect:
func.func @threads(%arg0: memref<2x4xf32, strided<[?, ?], offset: ?>>, %arg1: f32) -> memref<2x4xf32, strided<[?, ?], offset: ?>> {
  scf.forall (%arg2) in (2) {
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
    linalg.fill ins(%arg1 : f32) outs(%alloc : memref<4xf32>)
    %subview = memref.subview %arg0[%arg2, 0] [1, 4] [1, 1] : memref<2x4xf32, strided<[?, ?], offset: ?>> to memref<4xf32, strided<[?], offset: ?>>
    memref.copy %alloc, %subview : memref<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  }
  return %arg0 : memref<2x4xf32, strided<[?, ?], offset: ?>>
}
// -----
func.func @either(%t: tensor<4xf32>, %c: i1, %x: f32, %i: index) -> tensor<4xf32> {
  %0 = scf.if %c -> (tensor<4xf32>) {
    %1 = tensor.insert %x into %t[%i] : tensor<4xf32>
    scf.yield %1 : tensor<4xf32>
  } else {
    scf.yield %t : tensor<4xf32>
  }
  %2 = tensor.splat %x : tensor<4xf32>
  %3 = arith.select %c, %0, %2 : tensor<4xf32>
  return %3 : tensor<4xf32>
}
// expect:
func.func @either(%arg0: memref<4xf32, strided<[?], offset: ?>>, %arg1: i1, %arg2: f32, %arg3: index) -> memref<4xf32, strided<[?], offset: ?>> {
  %0 = scf.if %arg1 -> (memref<4xf32, strided<[?], offset: ?>>) {
    memref.store %arg2, %arg0[%arg3] : memref<4xf32, strided<[?], offset: ?>>
    scf.yield %arg0 : memref<4xf32, strided<[?], offset: ?>>
  } else {
    scf.yield %arg0 : memref<4xf32, strided<[?], offset: ?>>
  }
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
  linalg.map outs(%alloc : memref<4xf32>)
    (%init: f32) {
      linalg.yield %arg2 : f32
    }
  %cast = memref.cast %alloc : memref<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %1 = arith.select %arg1, %0, %cast : memref<4xf32, strided<[?], offset: ?>>
  return %1 : memref<4xf32, strided<[?], offset: ?>>
}
// -----
func.func private @peek(tensor<4xf32> {bufferization.access = "read"})
func.func private @poke(tensor<4xf32>)
func.func @caller(%t: tensor<4xf32>, %u: tensor<4xf32> {bufferization.writable = false, bufferization.buffer_layout = affine_map<(d0) -> (d0)>}) -> tensor<4xf32> {
  call @peek(%u) : (tensor<4xf32>) -> ()
  call @poke(%t) : (tensor<4xf32>) -> ()
  return %t : tensor<4xf32>
}
// expect:
func.func private @peek(memref<4xf32, strided<[?], offset: ?>> {bufferization.access = "read"})
func.func private @poke(memref<4xf32, strided<[?], offset: ?>>)
func.func @caller(%arg0: memref<4xf32, strided<[?], offset: ?>>, %arg1: memref<4xf32>) -> memref<4xf32, strided<[?], offset: ?>> {
  %cast = memref.cast %arg1 : memref<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  call @peek(%cast) : (memref<4xf32, strided<[?], offset: ?>>) -> ()
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
  memref.copy %arg0, %alloc : memref<4xf32, strided<[?], offset: ?>> to memref<4xf32>
  %cast_0 = memref.cast %alloc : memref<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  call @poke(%cast_0) : (memref<4xf32, strided<[?], offset: ?>>) -> ()
  return %arg0 : memref<4xf32, strided<[?], offset: ?>>
}
// -----
func.func @shapes(%t: tensor<2x4xf32>, %shape: tensor<1xindex>) -> (tensor<8xf32>, tensor<?xf32>, index) {
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  %1 = tensor.reshape %t(%shape) : (tensor<2x4xf32>, tensor<1xindex>) -> tensor<?xf32>
  %2 = tensor.cast %t : tensor<2x4xf32> to tensor<*xf32>
  %3 = tensor.rank %2 : tensor<*xf32>
  return %0, %1, %3 : tensor<8xf32>, tensor<?xf32>, index
}
// expect:
func.func @shapes(%arg0: memref<2x4xf32, strided<[?, ?], offset: ?>>, %arg1: memref<1xindex, strided<[?], offset: ?>>) -> (memref<8xf32>, memref<?xf32>, index) {
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<2x4xf32>
  memref.copy %arg0, %alloc : memref<2x4xf32, strided<[?, ?], offset: ?>> to memref<2x4xf32>
  %collapse_shape = memref.collapse_shape %alloc [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %alloc_0 = memref.alloc() {alignment = 64 : i64} : memref<2x4xf32>
  memref.copy %arg0, %alloc_0 : memref<2x4xf32, strided<[?, ?], offset: ?>> to memref<2x4xf32>
  %reshape = memref.reshape %alloc_0(%arg1) : (memref<2x4xf32>, memref<1xindex, strided<[?], offset: ?>>) -> memref<?xf32>
  %cast = memref.cast %arg0 : memref<2x4xf32, strided<[?, ?], offset: ?>> to memref<*xf32>
  %0 = memref.rank %cast : memref<*xf32>
  %cast_1 = memref.cast %collapse_shape : memref<8xf32> to memref<8xf32, strided<[?], offset: ?>>
  %cast_2 = memref.cast %reshape : memref<?xf32> to memref<?xf32, strided<[?], offset: ?>>
  return %collapse_shape, %reshape, %0 : memref<8xf32>, memref<?xf32>, index
}
// -----
func.func @moved(%t: tensor<4xf32>, %u: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %t) -> (tensor<4xf32>) {
    // expected-error @below {{Yield operand #0 is not equivalent to the corresponding iter bbArg}}
    scf.yield %u : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}
// -----
func.func @needed(%t: tensor<4xf32>, %d: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  // expected-error @below {{not bufferizable under the given constraints: cannot avoid RaW conflict}}
  %0 = bufferization.materialize_in_destination %t in %d : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0, %d : tensor<4xf32>, tensor<4xf32>
}

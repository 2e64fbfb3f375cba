// irkit-opt:
func.func @f(%i: index) {
  // expected-error @below {{'memref.alloc' op incorrect number of dynamic sizes, has 1, expected 0}}
  %0 = memref.alloc(%i) : memref<8xf32>
  return
}
// -----
func.func @f(%i: index) {
  // expected-error @below {{'memref.alloc' op symbol operand count does not equal memref symbol count: expected 2, got 1}}
  %0 = memref.alloc()[%i] : memref<8xf32, strided<[?], offset: ?>>
  return
}
// -----
// expected-error @below {{'memref.alloca' op requires an ancestor op with AutomaticAllocationScope trait}}
%0 = memref.alloca() : memref<8xf32>
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{unsupported layout for result memref type 'memref<8xf32, strided<[2]>>'}}
  %0 = memref.realloc %r : memref<8xf32> to memref<8xf32, strided<[2]>>
  return
}
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{different element types specified for source memref type 'memref<8xf32>' and result memref type 'memref<8xf64>'}}
  %0 = memref.realloc %r : memref<8xf32> to memref<8xf64>
  return
}
// -----
func.func @f(%r: memref<8xf32>, %i: index) {
  // expected-error @below {{unnecessary dimension operand for result type 'memref<9xf32>'}}
  %0 = memref.realloc %r(%i) : memref<8xf32> to memref<9xf32>
  return
}
// -----
func.func @f(%x: f32) {
  // expected-error @below {{'memref.alloca_scope' op along control flow edge from Operation memref.alloca_scope.return to parent: successor operand type #0 'f32' should match successor input type #0 'i32'}}
  // expected-note @below {{region branch point}}
  %0 = memref.alloca_scope -> i32 { memref.alloca_scope.return %x : f32 }
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %i: index) {
  // expected-error @below {{'memref.load' op incorrect number of indices for load, expected 2 but got 1}}
  %0 = memref.load %m[%i] : memref<4x6xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %x: f32) {
  // expected-error @below {{'memref.store' op store index operand count not equal to memref rank}}
  memref.store %x, %m[] : memref<4x6xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %r: memref<8xf32>) {
  // expected-error @below {{'memref.copy' op requires the same shape for all operands}}
  memref.copy %m, %r : memref<4x6xf32> to memref<8xf32>
  return
}
// -----
func.func @f(%r: memref<8xf32>, %i: index) {
  // expected-error @below {{custom op 'memref.prefetch' rw specifier has to be 'read' or 'write'}}
  memref.prefetch %r[%i], fetch, locality<0>, data : memref<8xf32>
  return
}
// -----
func.func @f(%r: memref<8xf32>, %i: index) {
  // expected-error @below {{custom op 'memref.prefetch' cache type has to be 'data' or 'instr'}}
  memref.prefetch %r[%i], read, locality<0>, code : memref<8xf32>
  return
}
// -----
func.func @f(%r: memref<8xf32>, %i: index) {
  // expected-error @below {{'memref.prefetch' op attribute 'localityHint' failed to satisfy constraint: 32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3}}
  memref.prefetch %r[%i], read, locality<4>, data : memref<8xf32>
  return
}
// -----
func.func @f(%r: memref<8xf32>, %i: index, %x: f32) {
  // expected-error @below {{'memref.atomic_rmw' op with kind 'xori' expects an integer type}}
  %0 = memref.atomic_rmw xori %x, %r[%i] : (f32, memref<8xf32>) -> f32
  return
}
// -----
func.func @f(%s: memref<i8>, %n: i8) {
  // expected-error @below {{'memref.atomic_rmw' op with kind 'minimumf' expects a floating-point type}}
  %0 = memref.atomic_rmw minimumf %n, %s[] : (i8, memref<i8>) -> i8
  return
}
// -----
func.func @f(%s: memref<i8>) {
  %0 = memref.generic_atomic_rmw %s[] : memref<i8> {
  ^bb0(%old: i8):
    // expected-error @below {{body of 'memref.generic_atomic_rmw' should contain only operations with no side effects}}
    %1 = memref.load %s[] : memref<i8>
    memref.atomic_yield %1 : i8
  }
  return
}
// -----
func.func @f(%s: memref<i8>, %x: f32) {
  %0 = memref.generic_atomic_rmw %s[] : memref<i8> {
  ^bb0(%old: i8):
    // expected-error @below {{'memref.atomic_yield' op types mismatch between yield op: 'f32' and its parent: 'i8'}}
    memref.atomic_yield %x : f32
  }
  return
}
// -----
func.func @f(%s: memref<i8>, %n: i8) {
  // expected-error @below {{'memref.generic_atomic_rmw' op expected single number of entry block arguments}}
  %0 = memref.generic_atomic_rmw %s[] : memref<i8> { memref.atomic_yield %n : i8 }
  return
}
// -----
func.func @f(%s: memref<i8>, %i: index) {
  // expected-error @below {{custom op 'memref.dma_start' expected two stride related operands}}
  memref.dma_start %s[], %s[], %i, %s[], %i : memref<i8>, memref<i8>, memref<i8>
  return
}
// -----
func.func @f(%s: memref<i8>, %i: index) {
  // expected-error @below {{custom op 'memref.dma_start' fewer/more types expected}}
  memref.dma_start %s[], %s[], %i, %s[] : memref<i8>, memref<i8>
  return
}
// -----
func.func @f(%s: memref<i8>, %i: index) {
  // expected-error @below {{'memref.dma_start' op expected tag to be of memref type}}
  memref.dma_start %s[], %s[], %i, %i[] : memref<i8>, memref<i8>, index
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %i: index) {
  // expected-error @below {{'memref.dma_wait' op expected tagIndices to have the same number of elements as the tagMemRef rank, expected 2, but got 1}}
  memref.dma_wait %m[%i], %i : memref<4x6xf32>
  return
}
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{'memref.cast' op operand type 'memref<8xf32>' and result type 'memref<8xf32, strided<[2]>>' are cast incompatible}}
  %0 = memref.cast %r : memref<8xf32> to memref<8xf32, strided<[2]>>
  return
}
// -----
func.func @f(%u: memref<*xf32>) {
  // expected-error @below {{'memref.cast' op operand type 'memref<*xf32>' and result type 'memref<*xf32>' are cast incompatible}}
  %0 = memref.cast %u : memref<*xf32> to memref<*xf32>
  return
}
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{'memref.memory_space_cast' op operand type 'memref<8xf32>' and result type 'memref<?xf32, 1>' are cast incompatible}}
  %0 = memref.memory_space_cast %r : memref<8xf32> to memref<?xf32, 1>
  return
}
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{'memref.assume_alignment' op alignment must be power of 2}}
  %0 = memref.assume_alignment %r, 24 : memref<8xf32>
  return
}
// -----
func.func @f(%s: memref<i8>, %i: index) {
  // expected-error @below {{'memref.dim' op operand #0 must be unranked.memref of any type values or non-0-ranked.memref of any type values, but got 'memref<i8>'}}
  %0 = memref.dim %s, %i : memref<i8>
  return
}
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{'memref.extract_strided_metadata' op inferred type(s) 'memref<f32>', 'index', 'index', 'index' are incompatible with return type(s) of operation 'memref<f32>', 'index'}}
  // expected-error @below {{'memref.extract_strided_metadata' op failed to infer returned types}}
  %0:2 = memref.extract_strided_metadata %r : memref<8xf32> -> memref<f32>, index
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{'memref.expand_shape' op has source rank 2 and result rank 1. This is not an expansion (2 > 1).}}
  %0 = memref.expand_shape %m [[0]] output_shape [24] : memref<4x6xf32> into memref<24xf32>
  return
}
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{'memref.expand_shape' op collapsed dim size (8) must equal reassociation group size (9)}}
  %0 = memref.expand_shape %r [[0, 1]] output_shape [3, 3] : memref<8xf32> into memref<3x3xf32>
  return
}
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{'memref.expand_shape' op invalid output shape provided at pos 1}}
  %0 = memref.expand_shape %r [[0, 1]] output_shape [2, 5] : memref<8xf32> into memref<2x4xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{'memref.collapse_shape' op reassociation indices must be contiguous}}
  %0 = memref.collapse_shape %m [[1, 0]] : memref<4x6xf32> into memref<24xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{'memref.collapse_shape' op expected collapsed type to be 'memref<24xf32>' but found 'memref<24xf32, 1>'}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<4x6xf32> into memref<24xf32, 1>
  return
}
// -----
func.func @f(%m: memref<2x2xi8, strided<[3, 1]>>) {
  // expected-error @below {{'memref.collapse_shape' op invalid source layout map or collapsing non-contiguous dims}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x2xi8, strided<[3, 1]>> into memref<4xi8>
  return
}
// -----
func.func @f(%b: memref<64xi8>, %i: index) {
  // expected-error @below {{different memory spaces specified for base memref type 'memref<64xi8>' and view memref type 'memref<8xf32, 1>'}}
  %0 = memref.view %b[%i][] : memref<64xi8> to memref<8xf32, 1>
  return
}
// -----
func.func @f(%r: memref<8xf32>, %s: memref<?xi32>) {
  // expected-error @below {{'memref.reshape' op cannot use shape operand with dynamic length to reshape to statically-ranked memref type}}
  %0 = memref.reshape %r(%s) : (memref<8xf32>, memref<?xi32>) -> memref<4x6xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{'memref.transpose' op expected a permutation map}}
  %0 = memref.transpose %m (i, j) -> (j, j) : memref<4x6xf32> to memref<4x6xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{'memref.transpose' op result type 'memref<6x4xf32>' is not equivalent to the canonical transposed input type 'memref<6x4xf32, affine_map<(d0, d1) -> (d0 + d1 * 6)>>'}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<4x6xf32> to memref<6x4xf32>
  return
}
// -----
func.func @f(%m: memref<?x?xi8>) {
  // expected-error @below {{'memref.transpose' op result type 'memref<?x?xi8>' is not equivalent to the canonical transposed input type 'memref<?x?xi8, affine_map<(d0, d1)[s0] -> (d0 + d1 * s0)>>'}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<?x?xi8> to memref<?x?xi8>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{expected result type to be 'memref<2x2xf32, strided<[6, 1]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2x2xf32>'}}
  %0 = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<4x6xf32> to memref<2x2xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{expected result type to be 'memref<2x2xf32, strided<[6, 1]>>' or a rank-reduced version. (mismatch of result sizes), but got 'memref<2xf32>'}}
  %0 = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<4x6xf32> to memref<2xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{expected mixed offsets rank to match mixed sizes rank (1 vs 2) so the rank of the result type is well-formed.}}
  %0 = memref.subview %m[0] [2, 2] [1, 1] : memref<4x6xf32> to memref<2x2xf32>
  return
}
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{expected offsets to be non-negative, but got -1}}
  %0 = memref.subview %r[-1] [2] [1] : memref<8xf32> to memref<2xf32>
  return
}
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{offset 0 is out-of-bounds: 8 >= 8}}
  %0 = memref.subview %r[8] [1] [1] : memref<8xf32> to memref<1xf32, strided<[1], offset: 8>>
  return
}
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{slice along dimension 0 runs out-of-bounds: 9 >= 8}}
  %0 = memref.subview %r[0] [4] [3] : memref<8xf32> to memref<4xf32, strided<[3]>>
  return
}
// -----
func.func @f(%r: memref<8xf32>, %i: index) {
  // expected-error @below {{expected result type with offset = dynamic instead of 0}}
  %0 = memref.reinterpret_cast %r to offset: [%i], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32>
  return
}
// -----
func.func @f(%r: memref<8xf32>) {
  // expected-error @below {{expected result type with stride = 2 instead of 1 in dim = 0}}
  %0 = memref.reinterpret_cast %r to offset: [0], sizes: [8], strides: [2] : memref<8xf32> to memref<8xf32>
  return
}
// -----
// expected-error @below {{custom op 'memref.global' type should be static shaped memref, but got 'memref<?xf32>'}}
memref.global @g : memref<?xf32>
// -----
// expected-error @below {{custom op 'memref.global' initial value should be a unit or elements attribute}}
memref.global @g : memref<i32> = "text"
// -----
// expected-error @below {{inferred shape of elements literal ([3]) does not match type ([2])}}
memref.global @g : memref<2xi32> = dense<[1, 2, 3]>
// -----
// expected-error @below {{'memref.global' op visibility expected to be one of ["public", "private", "nested"], but got "hidden"}}
memref.global "hidden" @g : memref<i32>
// -----
// expected-error @below {{'memref.global' op initial value shape expected to be 2 but was 3}}
"memref.global"() <{sym_name = "g", type = memref<2xi8>, initial_value = dense<1> : tensor<3xi8>}> : () -> ()
// -----
// expected-error @below {{'memref.get_global' op 'missing' does not reference a valid global memref}}
%0 = memref.get_global @missing : memref<i32>
// -----
memref.global @g : memref<i32>
// expected-error @below {{'memref.get_global' op result type 'memref<i64>' does not match type 'memref<i32>' of the global memref @g}}
%0 = memref.get_global @g : memref<i64>

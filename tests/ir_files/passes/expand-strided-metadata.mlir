// irkit-opt: --expand-strided-metadata
func.func @subview(%m: memref<?x?xi8>, %i: index, %n: index) -> memref<?xi8, strided<[?], offset: ?>> {
  %column = memref.subview %m[%i, 3] [%n, 1] [2, 1] : memref<?x?xi8> to memref<?xi8, strided<[?], offset: ?>>
  return %column : memref<?xi8, strided<[?], offset: ?>>
}
// expect:
#map = affine_map<()[s0] -> (s0 * 2)>
#map1 = affine_map<()[s0, s1] -> (s0 * s1 + 3)>
func.func @subview(%arg0: memref<?x?xi8>, %arg1: index, %arg2: index) -> memref<?xi8, strided<[?], offset: ?>> {
  %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<?x?xi8> -> memref<i8>, index, index, index, index, index
  %0 = affine.apply #map()[%strides#0]
  %1 = affine.apply #map1()[%arg1, %strides#0]
  %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [%1], sizes: [%arg2], strides: [%0] : memref<i8> to memref<?xi8, strided<[?], offset: ?>>
  return %reinterpret_cast : memref<?xi8, strided<[?], offset: ?>>
}
// -----
func.func @reshapes(%m: memref<?x?xi8>, %n: index) -> memref<2x?x4xi8> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xi8> into memref<?xi8>
  %r = memref.expand_shape %flat [[0, 1, 2]] output_shape [2, %n, 4] : memref<?xi8> into memref<2x?x4xi8>
  return %r : memref<2x?x4xi8>
}
// expect:
#map = affine_map<()[s0, s1] -> (s0 * s1)>
#map1 = affine_map<()[s0] -> (s0 floordiv 8)>
#map2 = affine_map<()[s0] -> (s0 floordiv 2)>
func.func @reshapes(%arg0: memref<?x?xi8>, %arg1: index) -> memref<2x?x4xi8> {
  %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<?x?xi8> -> memref<i8>, index, index, index, index, index
  %0 = affine.apply #map()[%sizes#0, %sizes#1]
  %1 = affine.apply #map1()[%0]
  %2 = affine.apply #map2()[%0]
  %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [0], sizes: [2, %1, 4], strides: [%2, 4, 1] : memref<i8> to memref<2x?x4xi8>
  return %reinterpret_cast : memref<2x?x4xi8>
}
// -----
func.func @allocation(%n: index) -> (memref<i8>, index, index) {
  %m = memref.alloc(%n) : memref<2x?x3xi8>
  %aligned = memref.assume_alignment %m, 8 : memref<2x?x3xi8>
  %base, %offset, %sizes:3, %strides:3 = memref.extract_strided_metadata %aligned : memref<2x?x3xi8> -> memref<i8>, index, index, index, index, index, index, index
  %pointer = memref.extract_aligned_pointer_as_index %base : memref<i8> -> index
  return %base, %strides#0, %pointer : memref<i8>, index, index
}
// expect:
#map = affine_map<()[s0] -> (s0 * 3)>
func.func @allocation(%arg0: index) -> (memref<i8>, index, index) {
  %alloc = memref.alloc(%arg0) : memref<2x?x3xi8>
  %0 = affine.apply #map()[%arg0]
  %reinterpret_cast = memref.reinterpret_cast %alloc to offset: [0], sizes: [], strides: [] : memref<2x?x3xi8> to memref<i8>
  %intptr = memref.extract_aligned_pointer_as_index %alloc : memref<2x?x3xi8> -> index
  return %reinterpret_cast, %0, %intptr : memref<i8>, index, index
}
// -----
// differs from MLIR: it crashes on two dynamic sizes in one group
func.func @two_unknowns(%m: memref<?xi8>, %a: index, %b: index) -> memref<?x?xi8> {
  %r = memref.expand_shape %m [[0, 1]] output_shape [%a, %b] : memref<?xi8> into memref<?x?xi8>
  return %r : memref<?x?xi8>
}
// expect:
func.func @two_unknowns(%arg0: memref<?xi8>, %arg1: index, %arg2: index) -> memref<?x?xi8> {
  %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %arg0 : memref<?xi8> -> memref<i8>, index, index, index
  %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [0], sizes: [%arg1, %arg2], strides: [%arg2, 1] : memref<i8> to memref<?x?xi8>
  return %reinterpret_cast : memref<?x?xi8>
}
// -----
// differs from MLIR: it takes the inner stride even if there is only one column
func.func @maybe_a_column(%m: memref<4x?xi8, strided<[8, 1]>>) -> memref<?xi8, strided<[?]>> {
  %r = memref.collapse_shape %m [[0, 1]] : memref<4x?xi8, strided<[8, 1]>> into memref<?xi8, strided<[?]>>
  return %r : memref<?xi8, strided<[?]>>
}
// expect:
#map = affine_map<()[s0] -> (s0 * 4)>
func.func @maybe_a_column(%arg0: memref<4x?xi8, strided<[8, 1]>>) -> memref<?xi8, strided<[?]>> {
  %c8 = arith.constant 8 : index
  %c1 = arith.constant 1 : index
  %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x?xi8, strided<[8, 1]>> -> memref<i8>, index, index, index, index, index
  %0 = affine.apply #map()[%sizes#1]
  %1 = arith.cmpi eq, %sizes#1, %c1 : index
  %2 = arith.select %1, %c8, %c1 : index
  %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [0], sizes: [%0], strides: [%2] : memref<i8> to memref<?xi8, strided<[?]>>
  return %reinterpret_cast : memref<?xi8, strided<[?]>>
}
// -----
// A view moves the pointer.
func.func @shifted(%bytes: memref<?xi8>, %at: index) -> index {
  %view = memref.view %bytes[%at][] : memref<?xi8> to memref<2xi16>
  %pointer = memref.extract_aligned_pointer_as_index %view : memref<2xi16> -> index
  return %pointer : index
}
// expect:
func.func @shifted(%arg0: memref<?xi8>, %arg1: index) -> index {
  %view = memref.view %arg0[%arg1][] : memref<?xi8> to memref<2xi16>
  %intptr = memref.extract_aligned_pointer_as_index %view : memref<2xi16> -> index
  return %intptr : index
}
// -----
// differs from MLIR: it uses a loop counter as a symbol, and fails
func.func @varying_stride(%m: memref<?xi8>) {
  affine.for %i = 1 to 4 {
    %sparse = memref.subview %m[0] [4] [%i] : memref<?xi8> to memref<4xi8, strided<[?]>>
    %rest = memref.subview %sparse[%i] [1] [1] : memref<4xi8, strided<[?]>> to memref<1xi8, strided<[?], offset: ?>>
    "user.keep"(%rest) : (memref<1xi8, strided<[?], offset: ?>>) -> ()
  }
  return
}
// expect:
func.func @varying_stride(%arg0: memref<?xi8>) {
  affine.for %arg1 = 1 to 4 {
    %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %arg0 : memref<?xi8> -> memref<i8>, index, index, index
    %0 = arith.muli %arg1, %arg1 overflow<nsw> : index
    %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [%0], sizes: [1], strides: [%arg1] : memref<i8> to memref<1xi8, strided<[?], offset: ?>>
    "user.keep"(%reinterpret_cast) : (memref<1xi8, strided<[?], offset: ?>>) -> ()
  }
  return
}
// -----
// differs from MLIR: it drops the wrong dimension of size 1, and the result does not verify
func.func @ambiguous(%m: memref<?x?x?xf32, strided<[?, ?, ?]>>) -> memref<1x5xf32, strided<[?, ?]>> {
  %r = memref.subview %m[0, 0, 0] [1, 5, 1] [1, 1, 1] : memref<?x?x?xf32, strided<[?, ?, ?]>> to memref<1x5xf32, strided<[?, ?]>>
  return %r : memref<1x5xf32, strided<[?, ?]>>
}
// expect:
func.func @ambiguous(%arg0: memref<?x?x?xf32, strided<[?, ?, ?]>>) -> memref<1x5xf32, strided<[?, ?]>> {
  %base_buffer, %offset, %sizes:3, %strides:3 = memref.extract_strided_metadata %arg0 : memref<?x?x?xf32, strided<[?, ?, ?]>> -> memref<f32>, index, index, index, index, index, index, index
  %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [0], sizes: [1, 5], strides: [%strides#0, %strides#1] : memref<f32> to memref<1x5xf32, strided<[?, ?]>>
  return %reinterpret_cast : memref<1x5xf32, strided<[?, ?]>>
}

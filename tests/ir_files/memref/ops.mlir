// irkit-opt:
func.func @allocation(%arg0: index, %arg1: f32, %arg2: memref<*xf32>) {
  %alloc = memref.alloc(%arg0) {alignment = 64 : i64} : memref<?x3xf32>
  %alloc_0 = memref.alloc()[%arg0, %arg0] : memref<3xf32, strided<[?], offset: ?>>
  %alloca = memref.alloca() : memref<5xf32, 2>
  %0 = memref.realloc %alloca(%arg0) {alignment = 8 : i64} : memref<5xf32, 2> to memref<?xf32, 2>
  %1 = memref.realloc %0 : memref<?xf32, 2> to memref<7xf32, 2>
  memref.dealloc %arg2 : memref<*xf32>
  memref.alloca_scope  {
    %alloca_1 = memref.alloca(%arg0) : memref<?xi8>
  }
  %2 = memref.alloca_scope  -> (f32) {
    memref.alloca_scope.return %arg1 : f32
  } {tag}
  return
}
// -----
func.func @access(%arg0: memref<3x5xi32>, %arg1: memref<f32>, %arg2: index, %arg3: i32, %arg4: f32) {
  %0 = memref.load %arg0[%arg2, %arg2] {alignment = 4 : i64, nontemporal = true} : memref<3x5xi32>
  memref.store %arg4, %arg1[] : memref<f32>
  memref.copy %arg0, %arg0 : memref<3x5xi32> to memref<3x5xi32>
  memref.prefetch %arg0[%arg2, %arg2], write, locality<1>, instr : memref<3x5xi32>
  %1 = memref.atomic_rmw maxu %arg3, %arg0[%arg2, %arg2] : (i32, memref<3x5xi32>) -> i32
  %2 = memref.atomic_rmw mulf %arg4, %arg1[] : (f32, memref<f32>) -> f32
  %3 = memref.generic_atomic_rmw %arg0[%arg2, %arg2] : memref<3x5xi32> {
  ^bb0(%arg5: i32):
    %4 = arith.muli %arg5, %arg3 : i32
    memref.atomic_yield %4 : i32
  } {tag}
  return
}
// -----
func.func @dma(%arg0: memref<3x5xi32>, %arg1: memref<9xi32, 1>, %arg2: memref<i32>, %arg3: index) {
  memref.dma_start %arg0[%arg3, %arg3], %arg1[%arg3], %arg3, %arg2[] : memref<3x5xi32>, memref<9xi32, 1>, memref<i32>
  memref.dma_start %arg0[%arg3, %arg3], %arg1[%arg3], %arg3, %arg1[%arg3], %arg3, %arg3 : memref<3x5xi32>, memref<9xi32, 1>, memref<9xi32, 1>
  memref.dma_wait %arg1[%arg3], %arg3 : memref<9xi32, 1>
  return
}
// -----
func.func @casts(%arg0: memref<3x5xf32>, %arg1: memref<1x5xf32>, %arg2: index) {
  %cast = memref.cast %arg0 : memref<3x5xf32> to memref<?x5xf32, strided<[5, ?], offset: ?>>
  %cast_0 = memref.cast %arg0 : memref<3x5xf32> to memref<*xf32>
  %cast_1 = memref.cast %arg1 : memref<1x5xf32> to memref<1x5xf32, strided<[5, 1]>>
  %memspacecast = memref.memory_space_cast %arg0 : memref<3x5xf32> to memref<3x5xf32, 3>
  %memspacecast_2 = memref.memory_space_cast %cast_0 : memref<*xf32> to memref<*xf32, 3>
  %assume_align = memref.assume_alignment %arg0, 32 : memref<3x5xf32>
  %0:2 = memref.distinct_objects %arg0, %arg1 : memref<3x5xf32>, memref<1x5xf32>
  return
}
// -----
func.func @metadata(%arg0: memref<3x?xf32, 1>, %arg1: memref<3xf32>, %arg2: memref<f32>, %arg3: index) {
  %0 = memref.rank %arg0 : memref<3x?xf32, 1>
  %dim = memref.dim {tag} %arg0, %arg3 : memref<3x?xf32, 1>
  %intptr = memref.extract_aligned_pointer_as_index %arg2 : memref<f32> -> index
  %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<3x?xf32, 1> -> memref<f32, 1>, index, index, index, index, index
  %base_buffer_0, %offset_1, %sizes_2, %strides_3 = memref.extract_strided_metadata %arg1 : memref<3xf32> -> memref<f32>, index, index, index
  %base_buffer_4, %offset_5 = memref.extract_strided_metadata %arg2 : memref<f32> -> memref<f32>, index
  return
}
// -----
func.func @reshapes(%arg0: memref<6x?xf32>, %arg1: memref<1x6x2xf32, strided<[50, 6, 3], offset: 7>>, %arg2: memref<f32>, %arg3: index) {
  %expand_shape = memref.expand_shape %arg0 [[0, 1], [2, 3]] output_shape [2, 3, %arg3, 5] : memref<6x?xf32> into memref<2x3x?x5xf32>
  %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<6x?xf32> into memref<?xf32>
  %collapse_shape_0 = memref.collapse_shape %arg1 [[0, 1, 2]] : memref<1x6x2xf32, strided<[50, 6, 3], offset: 7>> into memref<12xf32, strided<[3], offset: 7>>
  %expand_shape_1 = memref.expand_shape %collapse_shape_0 [[0, 1]] output_shape [3, 4] : memref<12xf32, strided<[3], offset: 7>> into memref<3x4xf32, strided<[12, 3], offset: 7>>
  %expand_shape_2 = memref.expand_shape %arg2 [] output_shape [1, 1] : memref<f32> into memref<1x1xf32>
  %collapse_shape_3 = memref.collapse_shape %expand_shape_2 [] : memref<1x1xf32> into memref<f32>
  return
}
// -----
func.func @views(%arg0: memref<96xi8>, %arg1: memref<3x5xf32>, %arg2: memref<?x?xf32, strided<[?, 1], offset: ?>>, %arg3: memref<1xi32>, %arg4: index) {
  %view = memref.view %arg0[%arg4][%arg4] : memref<96xi8> to memref<?x3xf32>
  %reshape = memref.reshape %arg1(%arg3) : (memref<3x5xf32>, memref<1xi32>) -> memref<15xf32>
  %transpose = memref.transpose %arg1 (d0, d1) -> (d1, d0) {tag} : memref<3x5xf32> to memref<5x3xf32, strided<[1, 5]>>
  %transpose_0 = memref.transpose %transpose (d0, d1) -> (d1, d0) : memref<5x3xf32, strided<[1, 5]>> to memref<3x5xf32>
  %transpose_1 = memref.transpose %arg2 (d0, d1) -> (d1, d0) : memref<?x?xf32, strided<[?, 1], offset: ?>> to memref<?x?xf32, strided<[1, ?], offset: ?>>
  return
}
// -----
func.func @slices(%arg0: memref<6x7x8xf32>, %arg1: memref<f32>, %arg2: index) {
  %subview = memref.subview %arg0[1, 2, 3] [2, 2, 2] [1, 2, 3] : memref<6x7x8xf32> to memref<2x2x2xf32, strided<[56, 16, 3], offset: 75>>
  %subview_0 = memref.subview %arg0[%arg2, 0, 0] [1, 1, %arg2] [1, 1, %arg2] : memref<6x7x8xf32> to memref<1x?xf32, strided<[56, ?], offset: ?>>
  %subview_1 = memref.subview %arg1[] [] [] : memref<f32> to memref<f32>
  %reinterpret_cast = memref.reinterpret_cast %arg1 to offset: [%arg2], sizes: [2, %arg2], strides: [%arg2, 1] : memref<f32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
  %reinterpret_cast_2 = memref.reinterpret_cast %arg0 to offset: [0], sizes: [2, 3], strides: [3, 1] : memref<6x7x8xf32> to memref<2x3xf32>
  return
}
// -----
memref.global "private" constant @table : memref<3xi16> = dense<[4, 9, 25]> {alignment = 16 : i64}
memref.global @zeros : memref<2x2xf32> = dense<0.000000e+00>
memref.global "public" @scratch : memref<4xi8, 1> = uninitialized
memref.global @elsewhere : memref<f64>
func.func @globals() {
  %0 = memref.get_global @table : memref<3xi16>
  return
}

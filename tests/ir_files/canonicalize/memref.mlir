// irkit-opt: --canonicalize
func.func @allocations(%n: index, %x: i8) -> (memref<?x?xi8>, index, index, index) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %unread = memref.alloc() : memref<4xi8>
  memref.store %x, %unread[%n] : memref<4xi8>
  memref.dealloc %unread : memref<4xi8>
  %m = memref.alloc(%c3, %n) : memref<?x?xi8>
  memref.copy %m, %m : memref<?x?xi8> to memref<?x?xi8>
  memref.store %x, %m[%c1, %c1] : memref<?x?xi8>
  %size = memref.dim %m, %c1 : memref<?x?xi8>
  %beyond = memref.dim %m, %c3 : memref<?x?xi8>
  %rank = memref.rank %m : memref<?x?xi8>
  return %m, %size, %beyond, %rank : memref<?x?xi8>, index, index, index
}
// expect:
func.func @allocations(%arg0: index, %arg1: i8) -> (memref<?x?xi8>, index, index, index) {
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %alloc = memref.alloc(%arg0) : memref<3x?xi8>
  %cast = memref.cast %alloc : memref<3x?xi8> to memref<?x?xi8>
  memref.store %arg1, %alloc[%c1, %c1] : memref<3x?xi8>
  %dim = memref.dim %cast, %c3 : memref<?x?xi8>
  return %cast, %arg0, %dim, %c2 : memref<?x?xi8>, index, index, index
}
// -----
// differs from MLIR: it joins the casts into one that does not verify
func.func @contradiction(%m: memref<4xi8>) -> memref<8xi8> {
  %any = memref.cast %m : memref<4xi8> to memref<?xi8>
  %r = memref.cast %any : memref<?xi8> to memref<8xi8>
  return %r : memref<8xi8>
}
// expect:
func.func @contradiction(%arg0: memref<4xi8>) -> memref<8xi8> {
  %cast = memref.cast %arg0 : memref<4xi8> to memref<?xi8>
  %cast_0 = memref.cast %cast : memref<?xi8> to memref<8xi8>
  return %cast_0 : memref<8xi8>
}
// -----
func.func @subviews(%m: memref<6x8xi8>) -> (memref<?xi8, strided<[1], offset: ?>>, memref<?xi8, strided<[1], offset: ?>>) {
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %any = memref.cast %m : memref<6x8xi8> to memref<?x8xi8>
  %row = memref.subview %any[%c2, 0] [1, %c2] [1, 1] : memref<?x8xi8> to memref<?xi8, strided<[1], offset: ?>>
  %too_long = memref.subview %m[%c2, 0] [1, %c9] [1, 1] : memref<6x8xi8> to memref<?xi8, strided<[1], offset: ?>>
  return %row, %too_long : memref<?xi8, strided<[1], offset: ?>>, memref<?xi8, strided<[1], offset: ?>>
}
// expect:
func.func @subviews(%arg0: memref<6x8xi8>) -> (memref<?xi8, strided<[1], offset: ?>>, memref<?xi8, strided<[1], offset: ?>>) {
  %c9 = arith.constant 9 : index
  %subview = memref.subview %arg0[2, 0] [1, 2] [1, 1] : memref<6x8xi8> to memref<2xi8, strided<[1], offset: 16>>
  %cast = memref.cast %subview : memref<2xi8, strided<[1], offset: 16>> to memref<?xi8, strided<[1], offset: ?>>
  %subview_0 = memref.subview %arg0[2, 0] [1, %c9] [1, 1] : memref<6x8xi8> to memref<?xi8, strided<[1], offset: 16>>
  %cast_1 = memref.cast %subview_0 : memref<?xi8, strided<[1], offset: 16>> to memref<?xi8, strided<[1], offset: ?>>
  return %cast, %cast_1 : memref<?xi8, strided<[1], offset: ?>>, memref<?xi8, strided<[1], offset: ?>>
}
// -----
func.func @reshapes(%m: memref<2x3x4xi8>) -> (memref<6x4xi8>, memref<2x12xi8>, memref<4x6xi8>) {
  %flat = memref.collapse_shape %m [[0, 1, 2]] : memref<2x3x4xi8> into memref<24xi8>
  %0 = memref.expand_shape %flat [[0, 1]] output_shape [6, 4] : memref<24xi8> into memref<6x4xi8>
  %fine = memref.expand_shape %m [[0], [1], [2, 3]] output_shape [2, 3, 2, 2] : memref<2x3x4xi8> into memref<2x3x2x2xi8>
  %1 = memref.collapse_shape %fine [[0], [1, 2, 3]] : memref<2x3x2x2xi8> into memref<2x12xi8>
  %2 = memref.expand_shape %flat [[0, 1]] output_shape [4, 6] : memref<24xi8> into memref<4x6xi8>
  return %0, %1, %2 : memref<6x4xi8>, memref<2x12xi8>, memref<4x6xi8>
}
// expect:
func.func @reshapes(%arg0: memref<2x3x4xi8>) -> (memref<6x4xi8>, memref<2x12xi8>, memref<4x6xi8>) {
  %collapse_shape = memref.collapse_shape %arg0 [[0, 1, 2]] : memref<2x3x4xi8> into memref<24xi8>
  %collapse_shape_0 = memref.collapse_shape %arg0 [[0, 1], [2]] : memref<2x3x4xi8> into memref<6x4xi8>
  %collapse_shape_1 = memref.collapse_shape %arg0 [[0], [1, 2]] : memref<2x3x4xi8> into memref<2x12xi8>
  %expand_shape = memref.expand_shape %collapse_shape [[0, 1]] output_shape [4, 6] : memref<24xi8> into memref<4x6xi8>
  return %collapse_shape_0, %collapse_shape_1, %expand_shape : memref<6x4xi8>, memref<2x12xi8>, memref<4x6xi8>
}
// -----
func.func @metadata(%m: memref<?xi8>, %shape: memref<2xi32>, %i: index) -> (memref<?xi8>, index) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xi8> -> memref<i8>, index, index, index
  %same = memref.reinterpret_cast %base to offset: [0], sizes: [%size], strides: [1] : memref<i8> to memref<?xi8>
  %grid = memref.reshape %m(%shape) : (memref<?xi8>, memref<2xi32>) -> memref<?x?xi8>
  %dim = memref.dim %grid, %i : memref<?x?xi8>
  return %same, %dim : memref<?xi8>, index
}
// expect:
func.func @metadata(%arg0: memref<?xi8>, %arg1: memref<2xi32>, %arg2: index) -> (memref<?xi8>, index) {
  %0 = memref.load %arg1[%arg2] : memref<2xi32>
  %1 = arith.index_cast %0 : i32 to index
  return %arg0, %1 : memref<?xi8>, index
}
// -----
func.func @scopes(%go: i1) {
  memref.alloca_scope {
    %early = memref.alloca() : memref<i8>
    "user.keep"(%early) : (memref<i8>) -> ()
  }
  scf.if %go {
    memref.alloca_scope {
      %late = memref.alloca() : memref<i8>
      "user.keep"(%late) : (memref<i8>) -> ()
    }
  }
  return
}
// expect:
func.func @scopes(%arg0: i1) {
  memref.alloca_scope  {
    %alloca_0 = memref.alloca() : memref<i8>
    "user.keep"(%alloca_0) : (memref<i8>) -> ()
  }
  %alloca = memref.alloca() : memref<i8>
  scf.if %arg0 {
    memref.alloca_scope  {
      "user.keep"(%alloca) : (memref<i8>) -> ()
    }
  }
  return
}
// -----
// differs from MLIR: it puts the negative size in a type
func.func @negative_size(%bytes: memref<?xi8>, %at: index) -> memref<?xi16> {
  %size = arith.constant -2 : index
  %r = memref.view %bytes[%at][%size] : memref<?xi8> to memref<?xi16>
  return %r : memref<?xi16>
}
// expect:
func.func @negative_size(%arg0: memref<?xi8>, %arg1: index) -> memref<?xi16> {
  %c-2 = arith.constant -2 : index
  %view = memref.view %arg0[%arg1][%c-2] : memref<?xi8> to memref<?xi16>
  return %view : memref<?xi16>
}
// -----
// differs from MLIR: it drops the new stride
func.func @new_stride(%m: memref<4xi8, strided<[?]>>, %n: index) -> memref<4xi8, strided<[?]>> {
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [%n] : memref<4xi8, strided<[?]>> to memref<4xi8, strided<[?]>>
  return %r : memref<4xi8, strided<[?]>>
}
// expect:
func.func @new_stride(%arg0: memref<4xi8, strided<[?]>>, %arg1: index) -> memref<4xi8, strided<[?]>> {
  %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [4], strides: [%arg1] : memref<4xi8, strided<[?]>> to memref<4xi8, strided<[?]>>
  return %reinterpret_cast : memref<4xi8, strided<[?]>>
}

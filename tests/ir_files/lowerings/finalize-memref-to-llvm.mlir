// irkit-opt: --finalize-memref-to-llvm
func.func @heap(%n: index) {
  %0 = memref.alloc(%n) {alignment = 64} : memref<?xf32>
  memref.dealloc %0 : memref<?xf32>
  return
}
// expect:
llvm.func @free(!llvm.ptr)
llvm.func @malloc(i64) -> !llvm.ptr
func.func @heap(%arg0: index) {
  %0 = builtin.unrealized_conversion_cast %arg0 : index to i64
  %1 = llvm.mlir.constant(1 : index) : i64
  %2 = llvm.mlir.zero : !llvm.ptr
  %3 = llvm.getelementptr %2[%0] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %4 = llvm.ptrtoint %3 : !llvm.ptr to i64
  %5 = llvm.mlir.constant(64 : index) : i64
  %6 = llvm.add %4, %5 : i64
  %7 = llvm.call @malloc(%6) : (i64) -> !llvm.ptr
  %8 = llvm.ptrtoint %7 : !llvm.ptr to i64
  %9 = llvm.mlir.constant(1 : index) : i64
  %10 = llvm.sub %5, %9 : i64
  %11 = llvm.add %8, %10 : i64
  %12 = llvm.urem %11, %5 : i64
  %13 = llvm.sub %11, %12 : i64
  %14 = llvm.inttoptr %13 : i64 to !llvm.ptr
  %15 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %16 = llvm.insertvalue %7, %15[0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %17 = llvm.insertvalue %14, %16[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %18 = llvm.mlir.constant(0 : index) : i64
  %19 = llvm.insertvalue %18, %17[2] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %20 = llvm.insertvalue %0, %19[3, 0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %21 = llvm.insertvalue %1, %20[4, 0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %22 = llvm.extractvalue %21[0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  llvm.call @free(%22) : (!llvm.ptr) -> ()
  return
}
// -----
// differs from MLIR: it says nuw of a stride that may be negative
func.func @access(%m: memref<?x2xi32, strided<[?, 1], offset: 5>>, %i: index) -> i32 {
  %0 = memref.load %m[%i, %i] : memref<?x2xi32, strided<[?, 1], offset: 5>>
  %1 = memref.atomic_rmw maxu %0, %m[%i, %i] : (i32, memref<?x2xi32, strided<[?, 1], offset: 5>>) -> i32
  return %1 : i32
}
// expect:
func.func @access(%arg0: memref<?x2xi32, strided<[?, 1], offset: 5>>, %arg1: index) -> i32 {
  %0 = builtin.unrealized_conversion_cast %arg1 : index to i64
  %1 = builtin.unrealized_conversion_cast %arg0 : memref<?x2xi32, strided<[?, 1], offset: 5>> to !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
  %2 = llvm.extractvalue %1[1] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
  %3 = llvm.mlir.constant(5 : index) : i64
  %4 = llvm.getelementptr %2[%3] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %5 = llvm.extractvalue %1[4, 0] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
  %6 = llvm.mul %0, %5 overflow<nsw> : i64
  %7 = llvm.add %6, %0 overflow<nsw> : i64
  %8 = llvm.getelementptr inbounds %4[%7] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %9 = llvm.load %8 : !llvm.ptr -> i32
  %10 = llvm.extractvalue %1[1] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
  %11 = llvm.mlir.constant(5 : index) : i64
  %12 = llvm.getelementptr %10[%11] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %13 = llvm.extractvalue %1[4, 0] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
  %14 = llvm.mul %0, %13 : i64
  %15 = llvm.add %14, %0 : i64
  %16 = llvm.getelementptr %12[%15] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %17 = llvm.atomicrmw umax %16, %9 acq_rel : !llvm.ptr, i32
  return %17 : i32
}
// -----
// The fold to a constant is undone, since this pass cannot keep an `arith.constant`.
func.func @sizes(%m: memref<3xf32>, %u: memref<*xf32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %0 = memref.cast %m : memref<3xf32> to memref<?xf32>
  %1 = memref.dim %0, %c0 : memref<?xf32>
  %2 = memref.dim %u, %c0 : memref<*xf32>
  return %1, %2 : index, index
}
// expect:
func.func @sizes(%arg0: memref<3xf32>, %arg1: memref<*xf32>) -> (index, index) {
  %0 = builtin.unrealized_conversion_cast %arg1 : memref<*xf32> to !llvm.struct<(i64, ptr)>
  %1 = builtin.unrealized_conversion_cast %arg0 : memref<3xf32> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %c0 = arith.constant 0 : index
  %2 = builtin.unrealized_conversion_cast %c0 : index to i64
  %3 = llvm.extractvalue %1[3, 0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %4 = builtin.unrealized_conversion_cast %3 : i64 to index
  %5 = llvm.extractvalue %0[1] : !llvm.struct<(i64, ptr)>
  %6 = llvm.getelementptr %5[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(ptr, ptr, i64)>
  %7 = llvm.mlir.constant(1 : index) : i64
  %8 = llvm.add %7, %2 : i64
  %9 = llvm.getelementptr %6[%8] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %10 = llvm.load %9 : !llvm.ptr -> i64
  %11 = builtin.unrealized_conversion_cast %10 : i64 to index
  return %4, %11 : index, index
}
// -----
memref.global "private" constant @one : memref<i8> = dense<1>
memref.global @scratch : memref<2xf32> = uninitialized
func.func @scoped() {
  memref.alloca_scope {
    %0 = memref.alloca() : memref<i8>
    %1 = memref.get_global @one : memref<i8>
    memref.copy %1, %0 : memref<i8> to memref<i8>
  }
  return
}
// expect:
llvm.mlir.global private constant @one(1 : i8) {addr_space = 0 : i32} : i8
llvm.mlir.global external @scratch() {addr_space = 0 : i32} : !llvm.array<2 x f32> {
  %0 = llvm.mlir.undef : !llvm.array<2 x f32>
  llvm.return %0 : !llvm.array<2 x f32>
}
func.func @scoped() {
  %0 = llvm.intr.stacksave : !llvm.ptr
  llvm.br ^bb1
^bb1:  // pred: ^bb0
  %1 = llvm.mlir.constant(1 : index) : i64
  %2 = llvm.alloca %1 x i8 : (i64) -> !llvm.ptr
  %3 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
  %4 = llvm.insertvalue %2, %3[0] : !llvm.struct<(ptr, ptr, i64)>
  %5 = llvm.insertvalue %2, %4[1] : !llvm.struct<(ptr, ptr, i64)>
  %6 = llvm.mlir.constant(0 : index) : i64
  %7 = llvm.insertvalue %6, %5[2] : !llvm.struct<(ptr, ptr, i64)>
  %8 = llvm.mlir.constant(1 : index) : i64
  %9 = llvm.mlir.zero : !llvm.ptr
  %10 = llvm.getelementptr %9[%8] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %11 = llvm.ptrtoint %10 : !llvm.ptr to i64
  %12 = llvm.mlir.addressof @one : !llvm.ptr
  %13 = llvm.getelementptr %12[0] : (!llvm.ptr) -> !llvm.ptr, i8
  %14 = llvm.mlir.constant(3735928559 : index) : i64
  %15 = llvm.inttoptr %14 : i64 to !llvm.ptr
  %16 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
  %17 = llvm.insertvalue %15, %16[0] : !llvm.struct<(ptr, ptr, i64)>
  %18 = llvm.insertvalue %13, %17[1] : !llvm.struct<(ptr, ptr, i64)>
  %19 = llvm.mlir.constant(0 : index) : i64
  %20 = llvm.insertvalue %19, %18[2] : !llvm.struct<(ptr, ptr, i64)>
  %21 = llvm.mlir.constant(1 : index) : i64
  %22 = llvm.mlir.zero : !llvm.ptr
  %23 = llvm.getelementptr %22[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %24 = llvm.ptrtoint %23 : !llvm.ptr to i64
  %25 = llvm.mul %21, %24 : i64
  %26 = llvm.extractvalue %20[1] : !llvm.struct<(ptr, ptr, i64)>
  %27 = llvm.extractvalue %20[2] : !llvm.struct<(ptr, ptr, i64)>
  %28 = llvm.getelementptr %26[%27] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %29 = llvm.extractvalue %7[1] : !llvm.struct<(ptr, ptr, i64)>
  %30 = llvm.extractvalue %7[2] : !llvm.struct<(ptr, ptr, i64)>
  %31 = llvm.getelementptr %29[%30] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  "llvm.intr.memcpy"(%31, %28, %25) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.intr.stackrestore %0 : !llvm.ptr
  llvm.br ^bb2
^bb2:  // pred: ^bb1
  return
}
// -----
// differs from MLIR: it marks the address `nuw`, which makes it poison
func.func @backwards(%m: memref<4xi8, strided<[-1], offset: 3>>, %i: index) -> i8 {
  %0 = memref.load %m[%i] : memref<4xi8, strided<[-1], offset: 3>>
  return %0 : i8
}
// expect:
func.func @backwards(%arg0: memref<4xi8, strided<[-1], offset: 3>>, %arg1: index) -> i8 {
  %0 = builtin.unrealized_conversion_cast %arg1 : index to i64
  %1 = builtin.unrealized_conversion_cast %arg0 : memref<4xi8, strided<[-1], offset: 3>> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %2 = llvm.extractvalue %1[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %3 = llvm.mlir.constant(3 : index) : i64
  %4 = llvm.getelementptr %2[%3] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %5 = llvm.mlir.constant(-1 : index) : i64
  %6 = llvm.mul %0, %5 overflow<nsw> : i64
  %7 = llvm.getelementptr inbounds %4[%6] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %8 = llvm.load %7 : !llvm.ptr -> i8
  return %8 : i8
}
// -----
// differs from MLIR: it reports this and goes on
// expected-error@+1 {{redefinition of function 'free' of different type}}
llvm.func @free(i32)
func.func @clash(%m: memref<f32>) {
  memref.dealloc %m : memref<f32>
  return
}

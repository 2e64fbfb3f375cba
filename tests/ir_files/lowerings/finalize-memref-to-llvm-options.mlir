// irkit-opt: --finalize-memref-to-llvm='use-aligned-alloc use-generic-functions index-bitwidth=32'
func.func @heap() {
  %0 = memref.alloc() : memref<3xi8>
  memref.dealloc %0 : memref<3xi8>
  return
}
// expect:
llvm.func @_mlir_memref_to_llvm_free(!llvm.ptr)
llvm.func @_mlir_memref_to_llvm_aligned_alloc(i32, i32) -> !llvm.ptr
func.func @heap() {
  %0 = llvm.mlir.constant(3 : index) : i32
  %1 = llvm.mlir.constant(1 : index) : i32
  %2 = llvm.mlir.zero : !llvm.ptr
  %3 = llvm.getelementptr %2[%0] : (!llvm.ptr, i32) -> !llvm.ptr, i8
  %4 = llvm.ptrtoint %3 : !llvm.ptr to i32
  %5 = llvm.mlir.constant(16 : index) : i32
  %6 = llvm.mlir.constant(1 : index) : i32
  %7 = llvm.sub %5, %6 : i32
  %8 = llvm.add %4, %7 : i32
  %9 = llvm.urem %8, %5 : i32
  %10 = llvm.sub %8, %9 : i32
  %11 = llvm.call @_mlir_memref_to_llvm_aligned_alloc(%5, %10) : (i32, i32) -> !llvm.ptr
  %12 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i32, array<1 x i32>, array<1 x i32>)>
  %13 = llvm.insertvalue %11, %12[0] : !llvm.struct<(ptr, ptr, i32, array<1 x i32>, array<1 x i32>)>
  %14 = llvm.insertvalue %11, %13[1] : !llvm.struct<(ptr, ptr, i32, array<1 x i32>, array<1 x i32>)>
  %15 = llvm.mlir.constant(0 : index) : i32
  %16 = llvm.insertvalue %15, %14[2] : !llvm.struct<(ptr, ptr, i32, array<1 x i32>, array<1 x i32>)>
  %17 = llvm.insertvalue %0, %16[3, 0] : !llvm.struct<(ptr, ptr, i32, array<1 x i32>, array<1 x i32>)>
  %18 = llvm.insertvalue %1, %17[4, 0] : !llvm.struct<(ptr, ptr, i32, array<1 x i32>, array<1 x i32>)>
  %19 = llvm.extractvalue %18[0] : !llvm.struct<(ptr, ptr, i32, array<1 x i32>, array<1 x i32>)>
  llvm.call @_mlir_memref_to_llvm_free(%19) : (!llvm.ptr) -> ()
  return
}

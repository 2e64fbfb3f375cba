// irkit-opt: --convert-func-to-llvm
// A descriptor is only built for an argument that is used.
func.func @pair(%unused: memref<f32>, %m: memref<?xf32>, %i: index {llvm.noundef}) -> (index, i1) {
  %0:2 = call @measure(%m) : (memref<?xf32>) -> (index, i1)
  return %i, %0#1 : index, i1
}
func.func private @measure(memref<?xf32>) -> (index, i1)
// expect:
llvm.func @pair(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: !llvm.ptr, %arg4: !llvm.ptr, %arg5: i64, %arg6: i64, %arg7: i64, %arg8: i64 {llvm.noundef}) -> !llvm.struct<(i64, i1)> {
  %0 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %1 = llvm.insertvalue %arg3, %0[0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %2 = llvm.insertvalue %arg4, %1[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %3 = llvm.insertvalue %arg5, %2[2] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %4 = llvm.insertvalue %arg6, %3[3, 0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %5 = llvm.insertvalue %arg7, %4[4, 0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %6 = llvm.extractvalue %5[0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %7 = llvm.extractvalue %5[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %8 = llvm.extractvalue %5[2] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %9 = llvm.extractvalue %5[3, 0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %10 = llvm.extractvalue %5[4, 0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %11 = llvm.call @measure(%6, %7, %8, %9, %10) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> !llvm.struct<(i64, i1)>
  %12 = llvm.extractvalue %11[0] : !llvm.struct<(i64, i1)>
  %13 = llvm.extractvalue %11[1] : !llvm.struct<(i64, i1)>
  %14 = llvm.mlir.poison : !llvm.struct<(i64, i1)>
  %15 = llvm.insertvalue %arg8, %14[0] : !llvm.struct<(i64, i1)>
  %16 = llvm.insertvalue %13, %15[1] : !llvm.struct<(i64, i1)>
  llvm.return %16 : !llvm.struct<(i64, i1)>
}
llvm.func @measure(!llvm.ptr, !llvm.ptr, i64, i64, i64) -> !llvm.struct<(i64, i1)> attributes {sym_visibility = "private"}
// -----
func.func private @pure(i32) -> i32 attributes {llvm.readnone, llvm.linkage = #llvm.linkage<extern_weak>}
func.func @indirect(%x: i32) -> i32 {
  %f = constant @pure : (i32) -> i32
  %0 = call_indirect %f(%x) : (i32) -> i32
  return %0 : i32
}
// expect:
llvm.func extern_weak @pure(i32) -> i32 attributes {memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>, sym_visibility = "private"}
llvm.func @indirect(%arg0: i32) -> i32 {
  %0 = llvm.mlir.addressof @pure : !llvm.ptr
  %1 = llvm.call %0(%arg0) : !llvm.ptr, (i32) -> i32
  llvm.return %1 : i32
}
// -----
func.func private @in_c(memref<f32>) -> complex<f32> attributes {llvm.emit_c_interface}
func.func @for_c(%m: memref<f32>, %i: i8) -> i8 attributes {llvm.emit_c_interface} {
  return %i : i8
}
// expect:
llvm.func private @in_c(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) -> !llvm.struct<(f32, f32)> attributes {llvm.emit_c_interface, sym_visibility = "private"} {
  %0 = llvm.mlir.constant(1 : index) : i64
  %1 = llvm.alloca %0 x !llvm.struct<(f32, f32)> : (i64) -> !llvm.ptr
  %2 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
  %3 = llvm.insertvalue %arg0, %2[0] : !llvm.struct<(ptr, ptr, i64)>
  %4 = llvm.insertvalue %arg1, %3[1] : !llvm.struct<(ptr, ptr, i64)>
  %5 = llvm.insertvalue %arg2, %4[2] : !llvm.struct<(ptr, ptr, i64)>
  %6 = llvm.mlir.constant(1 : index) : i64
  %7 = llvm.alloca %6 x !llvm.struct<(ptr, ptr, i64)> : (i64) -> !llvm.ptr
  llvm.store %5, %7 : !llvm.struct<(ptr, ptr, i64)>, !llvm.ptr
  llvm.call @_mlir_ciface_in_c(%1, %7) : (!llvm.ptr, !llvm.ptr) -> ()
  %8 = llvm.load %1 : !llvm.ptr -> !llvm.struct<(f32, f32)>
  llvm.return %8 : !llvm.struct<(f32, f32)>
}
llvm.func @_mlir_ciface_in_c(!llvm.ptr, !llvm.ptr) attributes {llvm.emit_c_interface, sym_visibility = "private"}
llvm.func @for_c(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i8) -> i8 attributes {llvm.emit_c_interface} {
  llvm.return %arg3 : i8
}
llvm.func @_mlir_ciface_for_c(%arg0: !llvm.ptr, %arg1: i8) -> i8 attributes {llvm.emit_c_interface} {
  %0 = llvm.load %arg0 : !llvm.ptr -> !llvm.struct<(ptr, ptr, i64)>
  %1 = llvm.extractvalue %0[0] : !llvm.struct<(ptr, ptr, i64)>
  %2 = llvm.extractvalue %0[1] : !llvm.struct<(ptr, ptr, i64)>
  %3 = llvm.extractvalue %0[2] : !llvm.struct<(ptr, ptr, i64)>
  %4 = llvm.call @for_c(%1, %2, %3, %arg1) : (!llvm.ptr, !llvm.ptr, i64, i8) -> i8
  llvm.return %4 : i8
}
// -----
func.func @unranked(%m: memref<*xf32>) -> memref<*xf32> {
  %0 = call @unranked(%m) : (memref<*xf32>) -> memref<*xf32>
  return %0 : memref<*xf32>
}
// expect:
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @unranked(%arg0: i64, %arg1: !llvm.ptr) -> !llvm.struct<(i64, ptr)> {
  %0 = llvm.mlir.poison : !llvm.struct<(i64, ptr)>
  %1 = llvm.insertvalue %arg0, %0[0] : !llvm.struct<(i64, ptr)>
  %2 = llvm.insertvalue %arg1, %1[1] : !llvm.struct<(i64, ptr)>
  %3 = llvm.extractvalue %2[0] : !llvm.struct<(i64, ptr)>
  %4 = llvm.extractvalue %2[1] : !llvm.struct<(i64, ptr)>
  %5 = llvm.call @unranked(%3, %4) : (i64, !llvm.ptr) -> !llvm.struct<(i64, ptr)>
  %6 = llvm.mlir.constant(1 : index) : i64
  %7 = llvm.mlir.constant(2 : index) : i64
  %8 = llvm.mlir.constant(8 : index) : i64
  %9 = llvm.mlir.constant(8 : index) : i64
  %10 = llvm.mul %7, %9 : i64
  %11 = llvm.extractvalue %5[0] : !llvm.struct<(i64, ptr)>
  %12 = llvm.mul %7, %11 : i64
  %13 = llvm.add %12, %6 : i64
  %14 = llvm.mul %13, %8 : i64
  %15 = llvm.add %10, %14 : i64
  %16 = llvm.alloca %15 x i8 : (i64) -> !llvm.ptr
  %17 = llvm.extractvalue %5[1] : !llvm.struct<(i64, ptr)>
  "llvm.intr.memcpy"(%16, %17, %15) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.call @free(%17) : (!llvm.ptr) -> ()
  %18 = llvm.mlir.poison : !llvm.struct<(i64, ptr)>
  %19 = llvm.extractvalue %5[0] : !llvm.struct<(i64, ptr)>
  %20 = llvm.insertvalue %19, %18[0] : !llvm.struct<(i64, ptr)>
  %21 = llvm.insertvalue %16, %20[1] : !llvm.struct<(i64, ptr)>
  %22 = llvm.mlir.constant(1 : index) : i64
  %23 = llvm.mlir.constant(2 : index) : i64
  %24 = llvm.mlir.constant(8 : index) : i64
  %25 = llvm.mlir.constant(8 : index) : i64
  %26 = llvm.mul %23, %25 : i64
  %27 = llvm.extractvalue %21[0] : !llvm.struct<(i64, ptr)>
  %28 = llvm.mul %23, %27 : i64
  %29 = llvm.add %28, %22 : i64
  %30 = llvm.mul %29, %24 : i64
  %31 = llvm.add %26, %30 : i64
  %32 = llvm.call @malloc(%31) : (i64) -> !llvm.ptr
  %33 = llvm.extractvalue %21[1] : !llvm.struct<(i64, ptr)>
  "llvm.intr.memcpy"(%32, %33, %31) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %34 = llvm.mlir.poison : !llvm.struct<(i64, ptr)>
  %35 = llvm.extractvalue %21[0] : !llvm.struct<(i64, ptr)>
  %36 = llvm.insertvalue %35, %34[0] : !llvm.struct<(i64, ptr)>
  %37 = llvm.insertvalue %32, %36[1] : !llvm.struct<(i64, ptr)>
  llvm.return %37 : !llvm.struct<(i64, ptr)>
}
// -----
func.func @bare(%m: memref<2xf32>) -> memref<2xf32> attributes {llvm.bareptr} {
  return %m : memref<2xf32>
}
// expect:
llvm.func @bare(%arg0: !llvm.ptr) -> !llvm.ptr attributes {llvm.bareptr} {
  %0 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %1 = llvm.insertvalue %arg0, %0[0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %2 = llvm.insertvalue %arg0, %1[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %3 = llvm.mlir.constant(0 : index) : i64
  %4 = llvm.insertvalue %3, %2[2] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %5 = llvm.mlir.constant(2 : index) : i64
  %6 = llvm.insertvalue %5, %4[3, 0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %7 = llvm.mlir.constant(1 : index) : i64
  %8 = llvm.insertvalue %7, %6[4, 0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %9 = llvm.extractvalue %8[0] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  llvm.return %9 : !llvm.ptr
}
// -----
// differs from MLIR: it leaves out the callee's type, which then does not verify
func.func private @log(i32) attributes {func.varargs = true}
func.func @variadic(%x: i32) {
  call @log(%x) : (i32) -> ()
  return
}
// expect:
llvm.func @log(i32, ...) attributes {sym_visibility = "private"}
llvm.func @variadic(%arg0: i32) {
  llvm.call @log(%arg0) vararg(!llvm.func<void (i32, ...)>) : (i32) -> ()
  llvm.return
}
// -----
// expected-error@+1 {{C interface for variadic functions is not supported yet}}
func.func private @log(i32) attributes {func.varargs = true, llvm.emit_c_interface}

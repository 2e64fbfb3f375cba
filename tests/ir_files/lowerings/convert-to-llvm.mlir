// irkit-opt: --convert-to-llvm
// No cast is left once every op is converted.
func.func @increment(%m: memref<i32>, %c: i1, %i: index) -> index {
  %0 = memref.generic_atomic_rmw %m[] : memref<i32> {
  ^bb0(%old: i32):
    %new = math.ctpop %old : i32
    memref.atomic_yield %new : i32
  }
  %1 = arith.index_cast %0 : i32 to index
  cf.cond_br %c, ^exit(%1 : index), ^exit(%i : index)
^exit(%j: index):
  return %j : index
}
// expect:
llvm.func @increment(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i1, %arg4: i64) -> i64 {
  %0 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
  %1 = llvm.insertvalue %arg0, %0[0] : !llvm.struct<(ptr, ptr, i64)>
  %2 = llvm.insertvalue %arg1, %1[1] : !llvm.struct<(ptr, ptr, i64)>
  %3 = llvm.insertvalue %arg2, %2[2] : !llvm.struct<(ptr, ptr, i64)>
  %4 = llvm.extractvalue %3[1] : !llvm.struct<(ptr, ptr, i64)>
  %5 = llvm.load %4 : !llvm.ptr -> i32
  llvm.br ^bb1(%5 : i32)
^bb1(%6: i32):  // 2 preds: ^bb0, ^bb1
  %7 = llvm.intr.ctpop(%6) : (i32) -> i32
  %8 = llvm.cmpxchg %4, %6, %7 acq_rel monotonic : !llvm.ptr, i32
  %9 = llvm.extractvalue %8[0] : !llvm.struct<(i32, i1)>
  %10 = llvm.extractvalue %8[1] : !llvm.struct<(i32, i1)>
  llvm.cond_br %10, ^bb2, ^bb1(%9 : i32)
^bb2:  // pred: ^bb1
  %11 = llvm.sext %9 : i32 to i64
  llvm.cond_br %arg3, ^bb3(%11 : i64), ^bb3(%arg4 : i64)
^bb3(%12: i64):  // 2 preds: ^bb2, ^bb2
  llvm.return %12 : i64
}

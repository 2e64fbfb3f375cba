// irkit-opt: --convert-cf-to-llvm
// Other dialects are not even folded.
func.func @loop(%c: i1, %k: i32, %i: index) -> index {
  %zero = arith.constant 0 : index
  cf.br ^head(%i : index)
^head(%j: index):
  %next = arith.addi %j, %zero : index
  cf.cond_br %c weights([9, 1]), ^head(%next : index), ^pick
^pick:
  cf.switch %k : i32, [default: ^exit(%j : index), -1: ^exit(%i : index)]
^exit(%r: index):
  return %r : index
}
// expect:
func.func @loop(%arg0: i1, %arg1: i32, %arg2: index) -> index {
  %0 = builtin.unrealized_conversion_cast %arg2 : index to i64
  %c0 = arith.constant 0 : index
  llvm.br ^bb1(%0 : i64)
^bb1(%1: i64):  // 2 preds: ^bb0, ^bb1
  %2 = builtin.unrealized_conversion_cast %1 : i64 to index
  %3 = arith.addi %2, %c0 : index
  %4 = builtin.unrealized_conversion_cast %3 : index to i64
  llvm.cond_br %arg0 weights([9, 1]), ^bb1(%4 : i64), ^bb2
^bb2:  // pred: ^bb1
  llvm.switch %arg1 : i32, ^bb3(%1 : i64) [
    -1: ^bb3(%0 : i64)
  ]
^bb3(%5: i64):  // 2 preds: ^bb2, ^bb2
  %6 = builtin.unrealized_conversion_cast %5 : i64 to index
  return %6 : index
}
// -----
func.func @check(%c: i1, %d: i1) {
  cf.assert %c, "c"
  "test.between"() : () -> ()
  cf.assert %d, "d"
  return
}
// expect:
llvm.mlir.global private constant @assert_msg_0(dense<[100, 0]> : tensor<2xi8>) {addr_space = 0 : i32} : !llvm.array<2 x i8>
llvm.func @abort()
llvm.func @puts(!llvm.ptr)
llvm.mlir.global private constant @assert_msg(dense<[99, 0]> : tensor<2xi8>) {addr_space = 0 : i32} : !llvm.array<2 x i8>
func.func @check(%arg0: i1, %arg1: i1) {
  llvm.cond_br %arg0, ^bb1, ^bb3
^bb1:  // pred: ^bb0
  "test.between"() : () -> ()
  llvm.cond_br %arg1, ^bb2, ^bb4
^bb2:  // pred: ^bb1
  return
^bb3:  // pred: ^bb0
  %0 = llvm.mlir.addressof @assert_msg : !llvm.ptr
  %1 = llvm.getelementptr %0[0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i8>
  llvm.call @puts(%1) : (!llvm.ptr) -> ()
  llvm.call @abort() : () -> ()
  llvm.unreachable
^bb4:  // pred: ^bb1
  %2 = llvm.mlir.addressof @assert_msg_0 : !llvm.ptr
  %3 = llvm.getelementptr %2[0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i8>
  llvm.call @puts(%3) : (!llvm.ptr) -> ()
  llvm.call @abort() : () -> ()
  llvm.unreachable
}
// -----
// differs from MLIR: it splits the loop's body, which then does not verify
func.func @structured(%c: i1, %i: index) {
  scf.for %j = %i to %i step %i {
    cf.assert %c, "c"
  }
  return
}
// expect:
func.func @structured(%arg0: i1, %arg1: index) {
  scf.for %arg2 = %arg1 to %arg1 step %arg1 {
    cf.assert %arg0, "c"
  }
  return
}
// -----
// differs from MLIR: it skips unreachable blocks, and leaves their branches with the old types
func.func @unreachable(%i: index) {
  cf.br ^exit(%i : index)
^dead:
  cf.br ^exit(%i : index)
^exit(%j: index):
  return
}
// expect:
func.func @unreachable(%arg0: index) {
  %0 = builtin.unrealized_conversion_cast %arg0 : index to i64
  llvm.br ^bb2(%0 : i64)
^bb1:  // no predecessors
  llvm.br ^bb2(%0 : i64)
^bb2(%1: i64):  // 2 preds: ^bb0, ^bb1
  return
}

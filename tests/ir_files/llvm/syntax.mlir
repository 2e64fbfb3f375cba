// irkit-opt:

llvm.func @types(!llvm.ptr<3>, !llvm.array<2 x array<3 x vector<4x!llvm.ptr>>>, !llvm.struct<packed (i8, ptr)>, !llvm.struct<()>, !llvm.struct<"handle", opaque>, !llvm.target<"spirv.Image", f32, !llvm.void, 1, 0>, !llvm.x86_amx, ...) -> !llvm.token

// -----

llvm.func @cycle(%arg0: !llvm.struct<"tree", (i32, struct<"forest", (array<2 x struct<"tree">>)>)>) {
  %0 = llvm.extractvalue %arg0[1] : !llvm.struct<"tree", (i32, struct<"forest", (array<2 x struct<"tree">>)>)> 
  %1 = llvm.extractvalue %0[0, 1, 0] : !llvm.struct<"forest", (array<2 x struct<"tree", (i32, struct<"forest">)>>)> 
  llvm.return
}

// -----

llvm.comdat @groups {
  llvm.comdat_selector @any any
}
llvm.mlir.global private hidden thread_local unnamed_addr constant @text("h\C3\A9\00") comdat(@groups::@any) {addr_space = 0 : i32, alignment = 1 : i64, section = ".rodata"}
llvm.mlir.global common @zeros(dense<0> : tensor<1000000000xi32>) {addr_space = 2 : i32} : !llvm.array<1000000000 x i32>
llvm.mlir.global external @address() {addr_space = 0 : i32} : !llvm.ptr {
  %0 = llvm.mlir.addressof @text : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.alias weak protected thread_local @other {dso_local} : i8 {
  %0 = llvm.mlir.addressof @text : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func internal local_unnamed_addr fastcc @choose(%arg0: !llvm.ptr {llvm.align = 8 : i64, llvm.noalias}) -> (!llvm.ptr {llvm.nonnull}) vscale_range(1, 16) comdat(@groups::@any) attributes {frame_pointer = #llvm.framePointerKind<"non-leaf">, sym_visibility = "private", target_features = #llvm.target_features<["+sve", "-neon"]>, uwtable_kind = #llvm.uwtableKind<async>} {
  llvm.return %arg0 : !llvm.ptr
}
llvm.mlir.ifunc weak hidden @best : !llvm.func<void ()>, !llvm.ptr @choose
llvm.mlir.global_ctors ctors = [@choose], priorities = [1 : i32], data = [#llvm.zero]
llvm.module_flags [#llvm.mlir.module_flag<max, "PIC Level", 2 : i32>]

// -----

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @calls(%arg0: !llvm.ptr, %arg1: i32) attributes {personality = @printf} {
  %0 = llvm.call tail @printf(%arg0, %arg1) vararg(!llvm.func<i32 (ptr, ...)>) ["x"(%arg1, %arg0 : i32, !llvm.ptr), "y"()] {no_unwind} : (!llvm.ptr {llvm.noundef}, i32) -> (i32 {llvm.signext})
  llvm.call coldcc %arg0() {fastmathFlags = #llvm.fastmath<nnan>} : !llvm.ptr, () -> ()
  llvm.call_intrinsic "llvm.donothing"() ["z"(%arg1 : i32)] : () -> ()
  llvm.inline_asm has_side_effects tail_call_kind = <tail> asm_dialect = intel "nop", ""  : () -> ()
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.invoke %arg0(%arg1) to ^bb1(%arg1 : i32) unwind ^bb3 ["b"(%arg1 : i32)] : !llvm.ptr, (i32) -> f32
^bb1(%3: i32):  // 3 preds: ^bb0, ^bb1, ^bb2
  llvm.switch %3 : i32, ^bb4 [
    -1: ^bb1(%arg1 : i32),
    4: ^bb2
  ] {branch_weights = array<i32: 1, 2, 3>}
^bb2:  // pred: ^bb1
  llvm.indirectbr %arg0 : !llvm.ptr, [
  ^bb4,
  ^bb1(%arg1 : i32)
  ]
^bb3:  // pred: ^bb0
  %4 = llvm.landingpad cleanup (catch %1 : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %4 : !llvm.struct<(ptr, i32)>
^bb4:  // 2 preds: ^bb1, ^bb2
  llvm.switch %arg1 : i32, ^bb5 [
  ]
^bb5:  // pred: ^bb4
  llvm.unreachable
}

// -----

llvm.func @flags(%p: !llvm.ptr, %a: i32) {
  %0 = "llvm.add"(%a, %a) <{overflowFlags = #llvm.overflow<nuw, nsw>}> : (i32, i32) -> i32
  %1 = llvm.trunc %a overflow<nuw> : i32 to i8
  %2 = llvm.getelementptr inbounds|nuw %p[%a, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, i8)>
  %3 = llvm.getelementptr nusw|nuw %p[-1] : (!llvm.ptr) -> !llvm.ptr, i8
  %4 = llvm.load volatile %p atomic syncscope("agent") acquire invariant dereferenceable<bytes = 4, mayBeNull = true> {alignment = 8} : !llvm.ptr -> !llvm.ptr
  llvm.store %a, %p atomic release invariant_group {alignment = 4} : i32, !llvm.ptr
  %5 = llvm.alloca inalloca %a x i8 {alignment = 0} : (i32) -> !llvm.ptr<5>
  %6 = llvm.mlir.constant([1.0 : f32, 2 : i8]) : !llvm.struct<(f32, i8)>
  llvm.return
}
// expect:
llvm.func @flags(%arg0: !llvm.ptr, %arg1: i32) {
  %0 = llvm.add %arg1, %arg1 overflow<nsw, nuw> : i32
  %1 = llvm.trunc %arg1 overflow<nuw> : i32 to i8
  %2 = llvm.getelementptr inbounds|nuw %arg0[%arg1, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, i8)>
  %3 = llvm.getelementptr nusw|nuw %arg0[-1] : (!llvm.ptr) -> !llvm.ptr, i8
  %4 = llvm.load volatile %arg0 atomic syncscope("agent") acquire invariant dereferenceable<bytes = 4, mayBeNull = true> {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
  llvm.store %arg1, %arg0 atomic release invariant_group {alignment = 4 : i64} : i32, !llvm.ptr
  %5 = llvm.alloca inalloca %arg1 x i8 : (i32) -> !llvm.ptr<5>
  %6 = llvm.mlir.constant([1.000000e+00 : f32, 2 : i8]) : !llvm.struct<(f32, i8)>
  llvm.return
}

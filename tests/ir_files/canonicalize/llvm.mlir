// irkit-opt: --canonicalize
// Addresses are pooled by what they point to.
llvm.mlir.global external @a() : i32
llvm.mlir.global external @b() : i32
llvm.func @use(!llvm.ptr, !llvm.ptr, !llvm.ptr)
llvm.func @addresses() {
  llvm.br ^bb1
^bb1:
  %0 = llvm.mlir.addressof @a : !llvm.ptr
  %1 = llvm.mlir.addressof @b : !llvm.ptr
  %2 = llvm.mlir.addressof @a : !llvm.ptr
  llvm.call @use(%0, %1, %2) : (!llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  %3 = llvm.dso_local_equivalent @use : !llvm.ptr
  %4 = llvm.dso_local_equivalent @addresses : !llvm.ptr
  %5 = llvm.mlir.zero : !llvm.ptr
  llvm.call @use(%3, %4, %5) : (!llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  %6 = llvm.mlir.undef : !llvm.ptr
  %7 = llvm.mlir.poison : !llvm.ptr
  %8 = llvm.mlir.zero : !llvm.ptr
  llvm.call @use(%6, %7, %8) : (!llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}
// expect:
llvm.mlir.global external @a() {addr_space = 0 : i32} : i32
llvm.mlir.global external @b() {addr_space = 0 : i32} : i32
llvm.func @use(!llvm.ptr, !llvm.ptr, !llvm.ptr)
llvm.func @addresses() {
  %0 = llvm.mlir.poison : !llvm.ptr
  %1 = llvm.mlir.undef : !llvm.ptr
  %2 = llvm.mlir.zero : !llvm.ptr
  %3 = llvm.dso_local_equivalent @addresses : !llvm.ptr
  %4 = llvm.dso_local_equivalent @use : !llvm.ptr
  %5 = llvm.mlir.addressof @b : !llvm.ptr
  %6 = llvm.mlir.addressof @a : !llvm.ptr
  llvm.br ^bb1
^bb1:  // pred: ^bb0
  llvm.call @use(%6, %5, %6) : (!llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  llvm.call @use(%4, %3, %2) : (!llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  llvm.call @use(%1, %0, %2) : (!llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}
// -----
// An extraction looks past insertions, unless they overlap what it reads.
func.func @members(%x: i8, %row: !llvm.array<2 x i8>, %grid: !llvm.array<3 x array<2 x i8>>) -> (i8, i8, i8, !llvm.array<2 x i8>, i8) {
  %0 = llvm.insertvalue %x, %grid[0, 1] : !llvm.array<3 x array<2 x i8>>
  %1 = llvm.insertvalue %row, %0[1] : !llvm.array<3 x array<2 x i8>>
  %2 = llvm.extractvalue %1[0, 1] : !llvm.array<3 x array<2 x i8>>
  %3 = llvm.extractvalue %1[1, 1] : !llvm.array<3 x array<2 x i8>>
  %4 = llvm.extractvalue %1[2, 0] : !llvm.array<3 x array<2 x i8>>
  %5 = llvm.extractvalue %1[0] : !llvm.array<3 x array<2 x i8>>
  %6 = llvm.extractvalue %5[0] : !llvm.array<2 x i8>
  return %2, %3, %4, %5, %6 : i8, i8, i8, !llvm.array<2 x i8>, i8
}
// expect:
func.func @members(%arg0: i8, %arg1: !llvm.array<2 x i8>, %arg2: !llvm.array<3 x array<2 x i8>>) -> (i8, i8, i8, !llvm.array<2 x i8>, i8) {
  %0 = llvm.insertvalue %arg0, %arg2[0, 1] : !llvm.array<3 x array<2 x i8>>
  %1 = llvm.insertvalue %arg1, %0[1] : !llvm.array<3 x array<2 x i8>>
  %2 = llvm.extractvalue %1[1, 1] : !llvm.array<3 x array<2 x i8>>
  %3 = llvm.extractvalue %arg2[2, 0] : !llvm.array<3 x array<2 x i8>>
  %4 = llvm.extractvalue %0[0] : !llvm.array<3 x array<2 x i8>>
  %5 = llvm.extractvalue %arg2[0, 0] : !llvm.array<3 x array<2 x i8>>
  return %arg0, %2, %3, %4, %5 : i8, i8, i8, !llvm.array<2 x i8>, i8
}
// -----
func.func @members_of_constants() -> (f32, i8, !llvm.ptr, i8, i8, vector<2xi8>) {
  %0 = llvm.mlir.constant([1 : i8, 2.0 : f32]) : !llvm.struct<(i8, f32)>
  %1 = llvm.extractvalue %0[1] : !llvm.struct<(i8, f32)>
  %2 = llvm.mlir.constant(dense<[4, 5]> : tensor<2xi8>) : !llvm.array<2 x i8>
  %3 = llvm.extractvalue %2[1] : !llvm.array<2 x i8>
  %4 = llvm.mlir.zero : !llvm.array<2 x ptr>
  %5 = llvm.extractvalue %4[1] : !llvm.array<2 x ptr>
  %6 = llvm.mlir.poison : !llvm.array<2 x i8>
  %7 = llvm.extractvalue %6[0] : !llvm.array<2 x i8>
  %8 = llvm.mlir.undef : !llvm.array<2 x i8>
  %9 = llvm.extractvalue %8[0] : !llvm.array<2 x i8>
  %10 = llvm.mlir.constant(dense<7> : vector<2x2xi8>) : !llvm.array<2 x vector<2xi8>>
  %11 = llvm.extractvalue %10[0] : !llvm.array<2 x vector<2xi8>>
  return %1, %3, %5, %7, %9, %11 : f32, i8, !llvm.ptr, i8, i8, vector<2xi8>
}
// expect:
func.func @members_of_constants() -> (f32, i8, !llvm.ptr, i8, i8, vector<2xi8>) {
  %0 = llvm.mlir.constant(dense<7> : vector<2x2xi8>) : !llvm.array<2 x vector<2xi8>>
  %1 = llvm.mlir.constant(2.000000e+00 : f32) : f32
  %2 = llvm.mlir.constant(5 : i8) : i8
  %3 = llvm.mlir.zero : !llvm.ptr
  %4 = llvm.mlir.poison : i8
  %5 = llvm.mlir.undef : i8
  %6 = llvm.extractvalue %0[0] : !llvm.array<2 x vector<2xi8>>
  return %1, %2, %3, %4, %5, %6 : f32, i8, !llvm.ptr, i8, i8, vector<2xi8>
}
// -----
func.func @casts(%x: i32, %p: !llvm.ptr, %v: vector<1xf32>) -> (i32, vector<2xi16>, !llvm.ptr, vector<1xf32>, vector<1xf32>) {
  %0 = llvm.bitcast %x : i32 to f32
  %1 = llvm.bitcast %0 : f32 to i32
  %2 = llvm.bitcast %0 : f32 to vector<2xi16>
  %3 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %4 = llvm.addrspacecast %3 : !llvm.ptr<1> to !llvm.ptr
  %5 = llvm.mlir.poison : vector<1xf32>
  %6 = llvm.shufflevector %v, %5 [0] : vector<1xf32>
  %7 = llvm.shufflevector %5, %v [1] : vector<1xf32>
  return %1, %2, %4, %6, %7 : i32, vector<2xi16>, !llvm.ptr, vector<1xf32>, vector<1xf32>
}
// expect:
func.func @casts(%arg0: i32, %arg1: !llvm.ptr, %arg2: vector<1xf32>) -> (i32, vector<2xi16>, !llvm.ptr, vector<1xf32>, vector<1xf32>) {
  %0 = llvm.mlir.poison : vector<1xf32>
  %1 = llvm.bitcast %arg0 : i32 to vector<2xi16>
  %2 = llvm.shufflevector %0, %arg2 [1] : vector<1xf32>
  return %arg0, %1, %arg1, %arg2, %2 : i32, vector<2xi16>, !llvm.ptr, vector<1xf32>, vector<1xf32>
}
// -----
// An index stays an operand if it needs more than 29 bits.
func.func @offsets(%p: !llvm.ptr) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr) {
  %0 = llvm.mlir.constant(0 : index) : i64
  %1 = llvm.mlir.constant(-268435456 : i64) : i64
  %2 = llvm.mlir.constant(268435456 : i64) : i64
  %3 = llvm.getelementptr %p[%0] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %4 = llvm.getelementptr inbounds %p[%1, %2] : (!llvm.ptr, i64, i64) -> !llvm.ptr, !llvm.array<2 x f32>
  %5 = llvm.getelementptr %p[%0, 0] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x f32>
  return %3, %4, %5 : !llvm.ptr, !llvm.ptr, !llvm.ptr
}
// expect:
func.func @offsets(%arg0: !llvm.ptr) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr) {
  %0 = llvm.mlir.constant(268435456 : i64) : i64
  %1 = llvm.getelementptr inbounds %arg0[-268435456, %0] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x f32>
  %2 = llvm.getelementptr %arg0[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x f32>
  return %arg0, %1, %2 : !llvm.ptr, !llvm.ptr, !llvm.ptr
}
// -----
func.func @numbers() -> (i8, i8, i8, i32, i32) {
  %0 = llvm.mlir.constant(-127 : i8) : i8
  %1 = llvm.mlir.constant(7 : i8) : i8
  %2 = llvm.mlir.constant(8 : i8) : i8
  %3 = llvm.or %0, %2 : i8
  %4 = llvm.shl %1, %1 : i8
  %5 = llvm.shl %1, %2 : i8
  %6 = llvm.zext %0 : i8 to i32
  %7 = llvm.mlir.zero : i8
  %8 = llvm.zext %7 : i8 to i32
  return %3, %4, %5, %6, %8 : i8, i8, i8, i32, i32
}
// expect:
func.func @numbers() -> (i8, i8, i8, i32, i32) {
  %0 = llvm.mlir.constant(0 : i32) : i32
  %1 = llvm.mlir.constant(129 : i32) : i32
  %2 = llvm.mlir.constant(7 : i8) : i8
  %3 = llvm.mlir.constant(8 : i8) : i8
  %4 = llvm.mlir.constant(-119 : i8) : i8
  %5 = llvm.mlir.constant(-128 : i8) : i8
  %6 = llvm.shl %2, %3 : i8
  return %4, %5, %6, %1, %0 : i8, i8, i8, i32, i32
}
// -----
func.func @comparisons(%x: i32, %v: vector<2xi8>) -> (i1, vector<2xi1>, i1, i1) {
  %0 = llvm.icmp "eq" %x, %x : i32
  %1 = llvm.icmp "ne" %v, %v : vector<2xi8>
  %2 = llvm.icmp "sle" %x, %x : i32
  %3 = llvm.alloca %x x i8 : (i32) -> !llvm.ptr
  %4 = llvm.mlir.zero : !llvm.ptr
  %5 = llvm.icmp "eq" %4, %3 : !llvm.ptr
  return %0, %1, %2, %5 : i1, vector<2xi1>, i1, i1
}
// expect:
func.func @comparisons(%arg0: i32, %arg1: vector<2xi8>) -> (i1, vector<2xi1>, i1, i1) {
  %0 = llvm.mlir.constant(false) : i1
  %1 = llvm.mlir.constant(true) : i1
  %2 = llvm.mlir.constant(dense<false> : vector<2xi1>) : vector<2xi1>
  %3 = llvm.icmp "sle" %arg0, %arg0 : i32
  return %1, %2, %3, %0 : i1, vector<2xi1>, i1, i1
}
// -----
// differs from MLIR: it reads the attribute's bits, though the constant is -1 once cut to i8.
func.func @wider_attribute(%p: !llvm.ptr) -> !llvm.ptr {
  %0 = llvm.mlir.constant(255 : i32) : i8
  %1 = llvm.getelementptr %p[%0] : (!llvm.ptr, i8) -> !llvm.ptr, f32
  return %1 : !llvm.ptr
}
// expect:
func.func @wider_attribute(%arg0: !llvm.ptr) -> !llvm.ptr {
  %0 = llvm.getelementptr %arg0[-1] : (!llvm.ptr) -> !llvm.ptr, f32
  return %0 : !llvm.ptr
}
// -----
// differs from MLIR: outside address space 0, a stack slot may be at address zero.
func.func @other_stack(%x: i32) -> i1 {
  %0 = llvm.mlir.zero : !llvm.ptr<5>
  %1 = llvm.alloca %x x i8 : (i32) -> !llvm.ptr<5>
  %2 = llvm.icmp "eq" %1, %0 : !llvm.ptr<5>
  return %2 : i1
}
// expect:
func.func @other_stack(%arg0: i32) -> i1 {
  %0 = llvm.mlir.zero : !llvm.ptr<5>
  %1 = llvm.alloca %arg0 x i8 : (i32) -> !llvm.ptr<5>
  %2 = llvm.icmp "eq" %1, %0 : !llvm.ptr<5>
  return %2 : i1
}
// -----
// The search goes on inside an inserted row.
func.func @nested(%x: i8, %row: !llvm.array<2 x i8>, %grid: !llvm.array<3 x array<2 x i8>>) -> (i8, i8) {
  %0 = llvm.insertvalue %x, %row[1] : !llvm.array<2 x i8>
  %1 = llvm.insertvalue %0, %grid[2] : !llvm.array<3 x array<2 x i8>>
  %2 = llvm.insertvalue %row, %1[0] : !llvm.array<3 x array<2 x i8>>
  %3 = llvm.extractvalue %2[2, 1] : !llvm.array<3 x array<2 x i8>>
  %4 = llvm.extractvalue %2[2, 0] : !llvm.array<3 x array<2 x i8>>
  return %3, %4 : i8, i8
}
// expect:
func.func @nested(%arg0: i8, %arg1: !llvm.array<2 x i8>, %arg2: !llvm.array<3 x array<2 x i8>>) -> (i8, i8) {
  %0 = llvm.insertvalue %arg0, %arg1[1] : !llvm.array<2 x i8>
  %1 = llvm.insertvalue %0, %arg2[2] : !llvm.array<3 x array<2 x i8>>
  %2 = llvm.extractvalue %1[2, 0] : !llvm.array<3 x array<2 x i8>>
  return %arg0, %2 : i8, i8
}
// -----
// An inserted constant is read too.
func.func @inserted_constant(%x: i8, %grid: !llvm.array<3 x array<2 x i8>>) -> (i8, i8) {
  %0 = llvm.mlir.constant(dense<[4, 5]> : tensor<2xi8>) : !llvm.array<2 x i8>
  %1 = llvm.insertvalue %x, %0[1] : !llvm.array<2 x i8>
  %2 = llvm.insertvalue %1, %grid[2] : !llvm.array<3 x array<2 x i8>>
  %3 = llvm.insertvalue %0, %2[0] : !llvm.array<3 x array<2 x i8>>
  %4 = llvm.extractvalue %3[2, 0] : !llvm.array<3 x array<2 x i8>>
  %5 = llvm.extractvalue %3[0, 1] : !llvm.array<3 x array<2 x i8>>
  return %4, %5 : i8, i8
}
// expect:
func.func @inserted_constant(%arg0: i8, %arg1: !llvm.array<3 x array<2 x i8>>) -> (i8, i8) {
  %0 = llvm.mlir.constant(4 : i8) : i8
  %1 = llvm.mlir.constant(5 : i8) : i8
  return %0, %1 : i8, i8
}

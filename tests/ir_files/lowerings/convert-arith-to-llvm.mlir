// irkit-opt: --convert-arith-to-llvm
// Flags carry over, and each value is cast once, at the border.
func.func @flags(%i: index, %j: index, %x: f32) -> (index, i1) {
  %0 = arith.addi %i, %j overflow<nsw> : index
  %1 = arith.divui %0, %i exact : index
  %2 = arith.maximumf %x, %x : f32
  %3 = arith.negf %2 fastmath<nnan,contract> : f32
  %4 = arith.cmpf ult, %3, %x fastmath<ninf> : f32
  return %1, %4 : index, i1
}
// expect:
func.func @flags(%arg0: index, %arg1: index, %arg2: f32) -> (index, i1) {
  %0 = builtin.unrealized_conversion_cast %arg1 : index to i64
  %1 = builtin.unrealized_conversion_cast %arg0 : index to i64
  %2 = llvm.add %1, %0 overflow<nsw> : i64
  %3 = llvm.udiv exact %2, %1 : i64
  %4 = builtin.unrealized_conversion_cast %3 : i64 to index
  %5 = llvm.fneg %arg2 {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
  %6 = llvm.fcmp "ult" %5, %arg2 {fastmathFlags = #llvm.fastmath<ninf>} : f32
  return %4, %6 : index, i1
}
// -----
func.func @casts(%i: index, %b: i8, %x: f32) -> (i64, i16, index, index, f16) {
  %0 = arith.index_cast %i : index to i64
  %1 = arith.index_cast %i : index to i16
  %2 = arith.index_cast %b : i8 to index
  %3 = arith.index_castui %b : i8 to index
  %4 = arith.truncf %x toward_zero : f32 to f16
  return %0, %1, %2, %3, %4 : i64, i16, index, index, f16
}
// expect:
func.func @casts(%arg0: index, %arg1: i8, %arg2: f32) -> (i64, i16, index, index, f16) {
  %0 = builtin.unrealized_conversion_cast %arg0 : index to i64
  %1 = llvm.trunc %0 : i64 to i16
  %2 = llvm.sext %arg1 : i8 to i64
  %3 = builtin.unrealized_conversion_cast %2 : i64 to index
  %4 = llvm.zext %arg1 : i8 to i64
  %5 = builtin.unrealized_conversion_cast %4 : i64 to index
  %6 = llvm.intr.experimental.constrained.fptrunc %arg2 towardzero ignore : f32 to f16
  return %0, %1, %3, %5, %6 : i64, i16, index, index, f16
}
// -----
// Rows are computed one by one, but a scalar condition selects the whole array.
func.func @rows(%v: vector<2x3xi8>, %c: i1) -> vector<2x3xi16> {
  %0 = arith.extsi %v : vector<2x3xi8> to vector<2x3xi16>
  %1 = arith.constant dense<7> : vector<2x3xi16>
  %2 = arith.select %c, %0, %1 : vector<2x3xi16>
  return %2 : vector<2x3xi16>
}
// expect:
func.func @rows(%arg0: vector<2x3xi8>, %arg1: i1) -> vector<2x3xi16> {
  %0 = builtin.unrealized_conversion_cast %arg0 : vector<2x3xi8> to !llvm.array<2 x vector<3xi8>>
  %1 = llvm.mlir.poison : !llvm.array<2 x vector<3xi16>>
  %2 = llvm.extractvalue %0[0] : !llvm.array<2 x vector<3xi8>>
  %3 = llvm.sext %2 : vector<3xi8> to vector<3xi16>
  %4 = llvm.insertvalue %3, %1[0] : !llvm.array<2 x vector<3xi16>>
  %5 = llvm.extractvalue %0[1] : !llvm.array<2 x vector<3xi8>>
  %6 = llvm.sext %5 : vector<3xi8> to vector<3xi16>
  %7 = llvm.insertvalue %6, %4[1] : !llvm.array<2 x vector<3xi16>>
  %8 = llvm.mlir.constant(dense<7> : vector<2x3xi16>) : !llvm.array<2 x vector<3xi16>>
  %9 = llvm.select %arg1, %7, %8 : i1, !llvm.array<2 x vector<3xi16>>
  %10 = builtin.unrealized_conversion_cast %9 : !llvm.array<2 x vector<3xi16>> to vector<2x3xi16>
  return %10 : vector<2x3xi16>
}
// -----
func.func @extended(%a: i8, %b: i8) -> (i1, i8) {
  %sum, %carry = arith.addui_extended %a, %b : i8, i1
  %low, %high = arith.mulsi_extended %sum, %b : i8
  return %carry, %high : i1, i8
}
// expect:
func.func @extended(%arg0: i8, %arg1: i8) -> (i1, i8) {
  %0 = "llvm.intr.uadd.with.overflow"(%arg0, %arg1) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %1 = llvm.extractvalue %0[0] : !llvm.struct<(i8, i1)>
  %2 = llvm.extractvalue %0[1] : !llvm.struct<(i8, i1)>
  %3 = llvm.sext %1 : i8 to i16
  %4 = llvm.sext %arg1 : i8 to i16
  %5 = llvm.mul %3, %4 : i16
  %6 = llvm.trunc %5 : i16 to i8
  %7 = llvm.mlir.constant(8 : i16) : i16
  %8 = llvm.lshr %5, %7 : i16
  %9 = llvm.trunc %8 : i16 to i8
  return %2, %9 : i1, i8
}
// -----
// The sign of a constant divisor folds.
func.func @rounded(%i: index) -> index {
  %c = arith.constant 3 : index
  %0 = arith.floordivsi %i, %c : index
  return %0 : index
}
// expect:
func.func @rounded(%arg0: index) -> index {
  %0 = builtin.unrealized_conversion_cast %arg0 : index to i64
  %1 = llvm.mlir.constant(3 : index) : i64
  %2 = llvm.sdiv %0, %1 : i64
  %3 = llvm.mul %2, %1 : i64
  %4 = llvm.icmp "ne" %0, %3 : i64
  %5 = llvm.mlir.constant(0 : index) : i64
  %6 = llvm.icmp "slt" %0, %5 : i64
  %7 = llvm.mlir.constant(false) : i1
  %8 = llvm.icmp "ne" %6, %7 : i1
  %9 = llvm.and %4, %8 : i1
  %10 = llvm.mlir.constant(-1 : index) : i64
  %11 = llvm.add %2, %10 : i64
  %12 = llvm.select %9, %11, %2 : i1, i64
  %13 = builtin.unrealized_conversion_cast %12 : i64 to index
  return %13 : index
}
// -----
// Tensors stay, and so does arithmetic on floats that LLVM lacks.
func.func @left(%t: tensor<2xi32>, %u: tensor<2xi32>, %e: f8E5M2) -> (tensor<2xi32>, i8) {
  %0 = arith.ceildivsi %t, %u : tensor<2xi32>
  %1 = arith.mulf %e, %e : f8E5M2
  %2 = arith.bitcast %1 : f8E5M2 to i8
  return %0, %2 : tensor<2xi32>, i8
}
// expect:
func.func @left(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>, %arg2: f8E5M2) -> (tensor<2xi32>, i8) {
  %0 = arith.ceildivsi %arg0, %arg1 : tensor<2xi32>
  %1 = arith.mulf %arg2, %arg2 : f8E5M2
  %2 = builtin.unrealized_conversion_cast %1 : f8E5M2 to i8
  return %0, %2 : tensor<2xi32>, i8
}
// -----
// differs from MLIR: it would emit a billion ops
func.func @huge(%v: vector<1000000000x2xf32>) -> vector<1000000000x2xf32> {
  // expected-error @+1 {{'arith.negf' is too large to lower: it would be split into 1000000000 rows}}
  %0 = arith.negf %v : vector<1000000000x2xf32>
  return %0 : vector<1000000000x2xf32>
}

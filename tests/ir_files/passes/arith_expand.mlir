// irkit-opt: --arith-expand=include-bf16
func.func @f(%a: vector<2xi8>, %b: vector<2xi8>) -> vector<2xi8> {
  %down = arith.floordivsi %a, %b : vector<2xi8>
  %up = arith.ceildivui %a, %b : vector<2xi8>
  %r = arith.minsi %down, %up : vector<2xi8>
  return %r : vector<2xi8>
}
// expect:
func.func @f(%arg0: vector<2xi8>, %arg1: vector<2xi8>) -> vector<2xi8> {
  %0 = arith.divsi %arg0, %arg1 : vector<2xi8>
  %1 = arith.muli %0, %arg1 : vector<2xi8>
  %2 = arith.cmpi ne, %arg0, %1 : vector<2xi8>
  %cst = arith.constant dense<0> : vector<2xi8>
  %3 = arith.cmpi slt, %arg0, %cst : vector<2xi8>
  %4 = arith.cmpi slt, %arg1, %cst : vector<2xi8>
  %5 = arith.cmpi ne, %3, %4 : vector<2xi1>
  %6 = arith.andi %2, %5 : vector<2xi1>
  %cst_0 = arith.constant dense<-1> : vector<2xi8>
  %7 = arith.addi %0, %cst_0 : vector<2xi8>
  %8 = arith.select %6, %7, %0 : vector<2xi1>, vector<2xi8>
  %cst_1 = arith.constant dense<0> : vector<2xi8>
  %9 = arith.cmpi eq, %arg0, %cst_1 : vector<2xi8>
  %cst_2 = arith.constant dense<1> : vector<2xi8>
  %10 = arith.subi %arg0, %cst_2 : vector<2xi8>
  %11 = arith.divui %10, %arg1 : vector<2xi8>
  %12 = arith.addi %11, %cst_2 : vector<2xi8>
  %13 = arith.select %9, %cst_1, %12 : vector<2xi1>, vector<2xi8>
  %14 = arith.cmpi slt, %8, %13 : vector<2xi8>
  %15 = arith.select %14, %8, %13 : vector<2xi1>, vector<2xi8>
  return %15 : vector<2xi8>
}
// -----
func.func @f(%x: bf16, %y: f32) -> bf16 {
  %wide = arith.extf %x : bf16 to f32
  %larger = arith.maximumf %wide, %y fastmath<nsz> : f32
  %narrow = arith.truncf %larger : f32 to bf16
  return %narrow : bf16
}
// expect:
func.func @f(%arg0: bf16, %arg1: f32) -> bf16 {
  %0 = arith.bitcast %arg0 : bf16 to i16
  %1 = arith.extui %0 : i16 to i32
  %c16_i32 = arith.constant 16 : i32
  %2 = arith.shli %1, %c16_i32 : i32
  %3 = arith.bitcast %2 : i32 to f32
  %4 = arith.cmpf ugt, %3, %arg1 : f32
  %5 = arith.select %4, %3, %arg1 : f32
  %6 = arith.cmpf uno, %arg1, %arg1 : f32
  %7 = arith.select %6, %arg1, %5 : f32
  %8 = arith.cmpf une, %7, %7 : f32
  %c32767_i32 = arith.constant 32767 : i32
  %c32704_i16 = arith.constant 32704 : i16
  %c16_i32_0 = arith.constant 16 : i32
  %c1_i32 = arith.constant 1 : i32
  %9 = arith.bitcast %7 : f32 to i32
  %10 = arith.shrui %9, %c16_i32_0 : i32
  %11 = arith.andi %10, %c1_i32 : i32
  %12 = arith.addi %11, %c32767_i32 : i32
  %13 = arith.addi %9, %12 : i32
  %14 = arith.shrui %13, %c16_i32_0 : i32
  %15 = arith.trunci %14 : i32 to i16
  %16 = arith.select %8, %c32704_i16, %15 : i16
  %17 = arith.bitcast %16 : i16 to bf16
  return %17 : bf16
}
// -----
func.func @f(%x: f4E2M1FN, %scale: f16) -> f32 {
  %r = arith.scaling_extf %x, %scale : f4E2M1FN, f16 to f32
  return %r : f32
}
// expect:
func.func @f(%arg0: f4E2M1FN, %arg1: f16) -> f32 {
  %0 = arith.truncf %arg1 : f16 to f8E8M0FNU
  %1 = arith.extf %0 : f8E8M0FNU to f32
  %2 = arith.extf %arg0 : f4E2M1FN to f32
  %3 = arith.mulf %2, %1 : f32
  return %3 : f32
}
// -----
// differs from MLIR: its expansion gives -0.0 as the maximum of 0.0 and -0.0.
func.func @f(%x: f32, %y: f32) -> f32 {
  %r = arith.maximumf %x, %y : f32
  return %r : f32
}
// expect:
func.func @f(%arg0: f32, %arg1: f32) -> f32 {
  %0 = arith.cmpf ugt, %arg0, %arg1 : f32
  %1 = arith.bitcast %arg0 : f32 to i32
  %c0_i32 = arith.constant 0 : i32
  %2 = arith.cmpi sge, %1, %c0_i32 : i32
  %3 = arith.cmpf oeq, %arg0, %arg1 : f32
  %4 = arith.andi %3, %2 : i1
  %5 = arith.ori %0, %4 : i1
  %6 = arith.select %5, %arg0, %arg1 : f32
  %7 = arith.cmpf uno, %arg1, %arg1 : f32
  %8 = arith.select %7, %arg1, %6 : f32
  return %8 : f32
}

// irkit-opt: "--convert-vector-to-llvm=reassociate-fp-reductions use-vector-alignment vector-transpose-lowering=shuffle1d"

func.func @f(%m: memref<8xf32>, %i: index) -> f32 {
  %v = vector.load %m[%i] : memref<8xf32>, vector<4xf32>
  %r = vector.reduction <add>, %v : vector<4xf32> into f32
  return %r : f32
}
// expect:
func.func @f(%arg0: memref<8xf32>, %arg1: index) -> f32 {
  %0 = builtin.unrealized_conversion_cast %arg1 : index to i64
  %1 = builtin.unrealized_conversion_cast %arg0 : memref<8xf32> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %2 = llvm.extractvalue %1[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %3 = llvm.getelementptr %2[%0] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %4 = llvm.load %3 {alignment = 16 : i64} : !llvm.ptr -> vector<4xf32>
  %5 = llvm.mlir.constant(0.000000e+00 : f32) : f32
  %6 = "llvm.intr.vector.reduce.fadd"(%5, %4) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<4xf32>) -> f32
  return %6 : f32
}

// -----

func.func @f(%v: vector<6xf32>) -> vector<6xf32> {
  %a = vector.shape_cast %v : vector<6xf32> to vector<2x3xf32>
  %b = vector.transpose %a, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %r = vector.shape_cast %b : vector<3x2xf32> to vector<6xf32>
  return %r : vector<6xf32>
}
// expect:
func.func @f(%arg0: vector<6xf32>) -> vector<6xf32> {
  %0 = ub.poison : vector<6xf32>
  %1 = llvm.shufflevector %arg0, %arg0 [0, 3, 1, 4, 2, 5] : vector<6xf32>
  %2 = llvm.shufflevector %1, %1 [0, 1] : vector<6xf32>
  %3 = llvm.shufflevector %1, %1 [2, 3] : vector<6xf32>
  %4 = llvm.shufflevector %1, %1 [4, 5] : vector<6xf32>
  %5 = llvm.shufflevector %2, %2 [0, 1, 0, 0, 0, 0] : vector<2xf32>
  %6 = llvm.shufflevector %5, %0 [0, 1, 8, 9, 10, 11] : vector<6xf32>
  %7 = llvm.shufflevector %3, %3 [0, 1, 0, 0, 0, 0] : vector<2xf32>
  %8 = llvm.shufflevector %7, %6 [6, 7, 0, 1, 10, 11] : vector<6xf32>
  %9 = llvm.shufflevector %4, %4 [0, 1, 0, 0, 0, 0] : vector<2xf32>
  %10 = llvm.shufflevector %9, %8 [6, 7, 8, 9, 0, 1] : vector<6xf32>
  return %10 : vector<6xf32>
}

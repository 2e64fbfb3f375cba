// irkit-opt: --convert-vector-to-spirv

func.func @f(%v: vector<4xf32>, %w: vector<3xi32>, %x: f32, %i: index) {
  %0 = vector.extract %w[%i] : i32 from vector<3xi32>
  %1 = vector.insert %x, %v[%i] : f32 into vector<4xf32>
  %2 = vector.reduction <add>, %v, %x fastmath<reassoc> : vector<4xf32> into f32
  %3 = vector.reduction <maxsi>, %w : vector<3xi32> into i32
  %4:2 = vector.deinterleave %v : vector<4xf32> -> vector<2xf32>
  %5 = vector.broadcast %x : f32 to vector<2xf32>
  %6 = vector.insert_strided_slice %5, %v {offsets = [1], strides = [1]} : vector<2xf32> into vector<4xf32>
  %7 = vector.broadcast %x : f32 to vector<2x2xf32>
  return
}
// expect:
func.func @f(%arg0: vector<4xf32>, %arg1: vector<3xi32>, %arg2: f32, %arg3: index) {
  %0 = builtin.unrealized_conversion_cast %arg3 : index to i32
  %cst-1_i32 = spirv.Constant -1 : i32
  %1 = spirv.IEqual %0, %cst-1_i32 : i32
  %cst0_i32 = spirv.Constant 0 : i32
  %2 = spirv.Select %1, %cst0_i32, %0 : i1, i32
  %3 = spirv.VectorExtractDynamic %arg1[%2] : vector<3xi32>, i32
  %cst3_i32 = spirv.Constant 3 : i32
  %4 = spirv.BitwiseAnd %0, %cst3_i32 : i32
  %5 = spirv.VectorInsertDynamic %arg2, %arg0[%4] : vector<4xf32>, i32
  %cst_vec_4xf32 = spirv.Constant dense<1.000000e+00> : vector<4xf32>
  %6 = spirv.Dot %arg0, %cst_vec_4xf32 : vector<4xf32> -> f32
  %7 = spirv.FAdd %arg2, %6 : f32
  %8 = spirv.CompositeExtract %arg1[0 : i32] : vector<3xi32>
  %9 = spirv.CompositeExtract %arg1[1 : i32] : vector<3xi32>
  %10 = spirv.CompositeExtract %arg1[2 : i32] : vector<3xi32>
  %11 = spirv.GL.SMax %8, %9 : i32
  %12 = spirv.GL.SMax %11, %10 : i32
  %13 = spirv.VectorShuffle [0 : i32, 2 : i32] %arg0, %arg0 : vector<4xf32>, vector<4xf32> -> vector<2xf32>
  %14 = spirv.VectorShuffle [1 : i32, 3 : i32] %arg0, %arg0 : vector<4xf32>, vector<4xf32> -> vector<2xf32>
  %15 = spirv.CompositeConstruct %arg2, %arg2 : (f32, f32) -> vector<2xf32>
  %16 = spirv.VectorShuffle [0 : i32, 4 : i32, 5 : i32, 3 : i32] %arg0, %15 : vector<4xf32>, vector<2xf32> -> vector<4xf32>
  %17 = vector.broadcast %arg2 : f32 to vector<2x2xf32>
  return
}

// irkit-opt:
tosa.variable @v = dense<1.000000e+00> : tensor<2xf32>
tosa.variable @w {foo} : tensor<?x2xf32>
tosa.variable @x : tensor<f32>
func.func @f(%arg0: tensor<2xf32>, %arg1: tensor<i1>, %arg2: i32, %arg3: i8, %arg4: tensor<4x32xf32>, %arg5: tensor<2x!tosa.mxint8>) {
  %0 = tosa.maximum %arg0, %arg0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = tosa.maximum %arg0, %arg0 {nan_mode = IGNORE, z = 1 : i64} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %2 = tosa.maximum %arg0, %arg0 {nan_mode = IGNORE} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %3 = tosa.clamp %arg0 {max_val = 1.000000e+00 : f32, min_val = 0.000000e+00 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  %4 = tosa.apply_scale %arg2, %arg2, %arg3 {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
  %output_data, %output_scale = tosa.cast_to_block_scaled %arg4 {block_size = BLOCK_SIZE_32} : (tensor<4x32xf32>) -> (tensor<4x32xf4E2M1FN>, tensor<4x1xf8E8M0FNU>)
  %5 = tosa.const_shape  {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %6 = tosa.cond_if %arg1 : tensor<i1> -> tensor<2xf32> {
    tosa.yield %arg0 : tensor<2xf32>
  } else {
    tosa.yield %arg0 : tensor<2xf32>
  } {foo}
  %7 = tosa.cond_if %arg1 (%arg6 = %arg0) : tensor<i1> (tensor<2xf32>) -> tensor<2xf32> {
  ^bb0(%arg6: tensor<2xf32>):
    tosa.yield %arg6 : tensor<2xf32>
  } else {
  ^bb0(%arg6: tensor<2xf32>):
    tosa.yield %arg6 : tensor<2xf32>
  }
  %8 = tosa.while_loop (%arg6 = %arg0) : (tensor<2xf32>) -> tensor<2xf32> {
    tosa.yield %arg1 : tensor<i1>
  } do {
  ^bb0(%arg6: tensor<2xf32>):
    tosa.yield %arg6 : tensor<2xf32>
  } attributes {foo}
  tosa.variable_write @v, %arg0 : tensor<2xf32>
  %9 = tosa.variable_read @v : tensor<2xf32>
  return
}

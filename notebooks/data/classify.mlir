func.func @classify(%x: tensor<4x16xf32>, %w1: tensor<16x8xf32>, %w2: tensor<8x4xf32>) -> tensor<4x4xf32> {
  %zeros8 = arith.constant dense<0.0> : tensor<4x8xf32>
  %zeros4 = arith.constant dense<0.0> : tensor<4x4xf32>
  %sums = linalg.matmul ins(%x, %w1 : tensor<4x16xf32>, tensor<16x8xf32>) outs(%zeros8 : tensor<4x8xf32>) -> tensor<4x8xf32>
  %hidden = arith.maximumf %sums, %zeros8 : tensor<4x8xf32>
  %scores = linalg.matmul ins(%hidden, %w2 : tensor<4x8xf32>, tensor<8x4xf32>) outs(%zeros4 : tensor<4x4xf32>) -> tensor<4x4xf32>
  %empty = tensor.empty() : tensor<4x4xf32>
  %chances = linalg.softmax dimension(1) ins(%scores : tensor<4x4xf32>) outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %chances : tensor<4x4xf32>
}

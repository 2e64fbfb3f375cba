// irkit-opt:
func.func @f(%a: memref<4x4xf32>, %b: memref<5x4xf32>) {
  // expected-error @below {{inferred input/output operand #1 has shape's dimension #0 to be 4, but found 5}}
  linalg.matmul ins(%a, %b : memref<4x4xf32>, memref<5x4xf32>) outs(%a : memref<4x4xf32>)
  return
}
// -----
func.func @f(%a: memref<4x4xf32>, %b: memref<4xf32>) {
  // expected-error @below {{expected operand #1 rank (1) to match the result rank of indexing_map (2)}}
  linalg.matmul ins(%a, %b : memref<4x4xf32>, memref<4xf32>) outs(%a : memref<4x4xf32>)
  return
}
// -----
func.func @f(%a: memref<4x4xf32>, %t: tensor<4x4xf32>) {
  // expected-error @below {{expected to have pure tensor or buffer semantics}}
  linalg.copy ins(%t : tensor<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}
// -----
func.func @f(%t: tensor<4x4xf32>) {
  // expected-error @below {{expected the number of tensor results (0) to be equal to the number of output tensors (1)}}
  linalg.exp ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>)
  return
}
// -----
func.func @f(%t: tensor<4x4xf32>) {
  // expected-error @below {{expected type of operand #1 ('tensor<4x4xf32>') to match type of corresponding result ('tensor<?x4xf32>')}}
  %0 = linalg.exp ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<?x4xf32>
  return
}
// -----
func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{inferred input/output operand #0 has shape's dimension #0 to be greater than or equal to 7, but found 4}}
  linalg.conv_1d ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return
}
// -----
func.func @f(%a: memref<4xf32>, %x: f64) {
  // expected-error @below {{expected fill value type ('f64') to match output element type ('f32')}}
  linalg.fill ins(%x : f64) outs(%a : memref<4xf32>)
  return
}
// -----
func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{invalid indexing maps are non-invertible: ((d0, d1) -> (d0 + d1))}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>], iterator_types = ["parallel", "parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%a: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    // expected-error @below {{expected dim (1) to be lower than the number of loops (1) of the enclosing LinalgOp}}
    %j = linalg.index 1 : index
    linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%a: memref<4x4xf32>) {
  // expected-error @below {{permutation is not valid}}
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%a : memref<4x4xf32>) permutation = [1, 1]
  return
}
// -----
func.func @f(%a: memref<4x4xf32>, %b: memref<4xf32>) {
  // expected-error @below {{dimensions for reduction should be in the range [0, 1].}}
  linalg.reduce { arith.addf } ins(%a : memref<4x4xf32>) outs(%b : memref<4xf32>) dimensions = [2]
  return
}
// -----
func.func @f(%a: memref<4x4xf32>, %b: memref<4xf32>) {
  // expected-error @below {{input rank plus added dimensions does not match init rank. input rank: 1, dimensions size: 2, init rank: 2}}
  linalg.broadcast ins(%b : memref<4xf32>) outs(%a : memref<4x4xf32>) dimensions = [0, 1]
  return
}
// -----
func.func @f(%t: tensor<4xf32>, %p: tensor<2x3xf32>) {
  // expected-error @below {{invalid tile factor or output size provided. Only full tiles are supported when padding_value is not set}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [3] into %p : tensor<4xf32> -> tensor<2x3xf32>
  return
}
// -----
func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{incorrect dimension specified}}
  linalg.softmax dimension(1) ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}
// -----
func.func @f(%a: memref<4xf32>, %b: memref<f32>) {
  // expected-error @below {{expected add/mul op in the body}}
  "linalg.dot"(%a, %a, %b) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %0 = arith.addf %sum, %x : f32
    linalg.yield %0 : f32
  }) : (memref<4xf32>, memref<4xf32>, memref<f32>) -> ()
  return
}

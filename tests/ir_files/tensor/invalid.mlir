// irkit-opt:
func.func @f(%n: index) {
  // expected-error @below {{'tensor.empty' op incorrect number of dynamic sizes, has 1, expected 0}}
  tensor.empty(%n) : tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %n: index) {
  // expected-error @below {{'tensor.extract' op incorrect number of indices for extract_element}}
  tensor.extract %t[%n] : tensor<4x6xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  // expected-error @below {{'tensor.cast' op operand type 'tensor<4x6xf32>' and result type 'tensor<5x?xf32>' are cast incompatible}}
  tensor.cast %t : tensor<4x6xf32> to tensor<5x?xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  // expected-error @below {{slice along dimension 0 runs out-of-bounds: 4 >= 4}}
  tensor.extract_slice %t[3, 0] [2, 6] [1, 1] : tensor<4x6xf32> to tensor<2x6xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  // expected-error @below {{expected type to be 'tensor<2x6xf32>' or a rank-reduced version. (size mismatch)}}
  tensor.extract_slice %t[0, 0] [2, 6] [1, 1] : tensor<4x6xf32> to tensor<6xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %p: tensor<2xf32>) {
  // expected-error @below {{expected 2 offset values, got 1}}
  tensor.insert_slice %p into %t[0] [2] [1] : tensor<2xf32> into tensor<4x6xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  // expected-error @below {{'tensor.collapse_shape' op expected reassociation map #0 to be valid and contiguous.}}
  tensor.collapse_shape %t [[1, 0]] : tensor<4x6xf32> into tensor<24xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  // expected-error @below {{'tensor.collapse_shape' op expected dimension 0 of collapsed type to be static value of 24}}
  tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<?xf32>
  return
}
// -----
func.func @f(%d: tensor<?x?xf32>) {
  // expected-error @below {{'tensor.collapse_shape' op expected dimension 0 of collapsed type to be dynamic since one or more of the corresponding dimensions in the expanded type is dynamic}}
  tensor.collapse_shape %d [[0, 1]] : tensor<?x?xf32> into tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  // expected-error @below {{'tensor.collapse_shape' op expected collapsed type to be 'tensor<24xf32>', but got 'tensor<24xi8>'}}
  tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<24xi8>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  // expected-error @below {{'tensor.collapse_shape' op reassociation indices must not be empty}}
  tensor.collapse_shape %t [[0, 1], []] : tensor<4x6xf32> into tensor<24x1xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  // expected-error @below {{'tensor.expand_shape' op expected the expanded type, 'tensor<24xf32>' to have a higher (or same) rank than the collapsed type, 'tensor<4x6xf32>'.}}
  tensor.expand_shape %t [[0]] output_shape [24] : tensor<4x6xf32> into tensor<24xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %p: tensor<2xf32>) {
  // expected-error @below {{'tensor.concat' op rank of concatenated inputs must match result rank}}
  tensor.concat dim(1) %t, %p : (tensor<4x6xf32>, tensor<2xf32>) -> tensor<4x8xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %x: f32) {
  // expected-error @below {{specified type 'tensor<4x6xf32>' does not match the inferred type 'tensor<5x6xf32>'}}
  tensor.pad %t low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<4x6xf32> to tensor<4x6xf32>
  return
}
// -----
func.func @f(%x: f32) {
  // expected-error @below {{must have one body argument per input dimension}}
  tensor.generate {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2x2xf32>
  return
}
// -----
func.func @f(%p: tensor<2xf32>, %x: f32) {
  // expected-error @below {{expected the block to have 1 arguments}}
  tensor.pad %p low[0] high[0] {
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<2xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %p: tensor<2xf32>) {
  scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4x6xf32> {
    scf.forall.in_parallel {
      // expected-error @below {{'tensor.parallel_insert_slice' op may only insert into an output block argument}}
      tensor.parallel_insert_slice %p into %t[0, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<4x6xf32>
    }
  }
  return
}

// irkit-opt: --canonicalize
func.func @sizes(%n: index) -> (tensor<?x?xf32>, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %e = tensor.empty(%n, %c2) : tensor<?x?xf32>
  %a = tensor.dim %e, %c0 : tensor<?x?xf32>
  %b = tensor.dim %e, %c1 : tensor<?x?xf32>
  %k = tensor.rank %e : tensor<?x?xf32>
  return %e, %a, %b, %k : tensor<?x?xf32>, index, index, index
}
// expect:
func.func @sizes(%arg0: index) -> (tensor<?x?xf32>, index, index, index) {
  %c2 = arith.constant 2 : index
  %0 = tensor.empty(%arg0) : tensor<?x2xf32>
  %cast = tensor.cast %0 : tensor<?x2xf32> to tensor<?x?xf32>
  return %cast, %arg0, %c2, %c2 : tensor<?x?xf32>, index, index, index
}
// -----
func.func @a_cast_that_asserts_stays(%d: tensor<?x?xf32>) -> (tensor<?x6xf32>) {
  %a = tensor.cast %d : tensor<?x?xf32> to tensor<4x?xf32>
  %r = tensor.cast %a : tensor<4x?xf32> to tensor<?x6xf32>
  return %r : tensor<?x6xf32>
}
// expect:
func.func @a_cast_that_asserts_stays(%arg0: tensor<?x?xf32>) -> tensor<?x6xf32> {
  %cast = tensor.cast %arg0 : tensor<?x?xf32> to tensor<4x?xf32>
  %cast_0 = tensor.cast %cast : tensor<4x?xf32> to tensor<?x6xf32>
  return %cast_0 : tensor<?x6xf32>
}
// -----
func.func @elements(%n: index, %m: index) -> (index, index, index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %e = tensor.from_elements %n, %m : tensor<2xindex>
  %a = tensor.extract %e[%c1] : tensor<2xindex>
  %b = tensor.extract %e[%c2] : tensor<2xindex>
  %g = tensor.generate %n {
  ^bb0(%i: index):
    %s = arith.muli %i, %n : index
    tensor.yield %s : index
  } : tensor<?xindex>
  %k = tensor.extract %g[%m] : tensor<?xindex>
  return %a, %b, %k : index, index, index
}
// expect:
func.func @elements(%arg0: index, %arg1: index) -> (index, index, index) {
  %c2 = arith.constant 2 : index
  %from_elements = tensor.from_elements %arg0, %arg1 : tensor<2xindex>
  %extracted = tensor.extract %from_elements[%c2] : tensor<2xindex>
  %0 = arith.muli %arg1, %arg0 : index
  return %arg1, %extracted, %0 : index, index, index
}
// -----
func.func @constants() -> (tensor<2x2xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %e = tensor.from_elements %c0, %c1, %c2, %c1 : tensor<4xindex>
  %r = tensor.expand_shape %e [[0, 1]] output_shape [2, 2] : tensor<4xindex> into tensor<2x2xindex>
  return %r : tensor<2x2xindex>
}
// expect:
func.func @constants() -> tensor<2x2xindex> {
  %cst = arith.constant dense<[[0, 1], [2, 1]]> : tensor<2x2xindex>
  return %cst : tensor<2x2xindex>
}
// -----
func.func @slice_of_cast(%t: tensor<4x6xf32>, %n: index) -> (tensor<?xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %f = tensor.cast %t : tensor<4x6xf32> to tensor<?x?xf32>
  %r = tensor.extract_slice %f[%c1, %n] [1, %c2] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}
// expect:
func.func @slice_of_cast(%arg0: tensor<4x6xf32>, %arg1: index) -> tensor<?xf32> {
  %extracted_slice = tensor.extract_slice %arg0[1, %arg1] [1, 2] [1, 1] : tensor<4x6xf32> to tensor<2xf32>
  %cast = tensor.cast %extracted_slice : tensor<2xf32> to tensor<?xf32>
  return %cast : tensor<?xf32>
}
// -----
func.func @slice_round_trip(%d: tensor<?x?xf32>, %p: tensor<2xf32>, %n: index, %x: f32) -> (tensor<2xf32>, tensor<?x?xf32>) {
  %a = tensor.insert_slice %p into %d[%n, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<?x?xf32>
  %b = tensor.extract_slice %a[%n, 0] [1, 2] [1, 1] : tensor<?x?xf32> to tensor<2xf32>
  %s = tensor.splat %x : tensor<2xf32>
  %r = tensor.insert_slice %s into %a[%n, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<?x?xf32>
  return %b, %r : tensor<2xf32>, tensor<?x?xf32>
}
// expect:
func.func @slice_round_trip(%arg0: tensor<?x?xf32>, %arg1: tensor<2xf32>, %arg2: index, %arg3: f32) -> (tensor<2xf32>, tensor<?x?xf32>) {
  %splat = tensor.splat %arg3 : tensor<2xf32>
  %inserted_slice = tensor.insert_slice %splat into %arg0[%arg2, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<?x?xf32>
  return %arg1, %inserted_slice : tensor<2xf32>, tensor<?x?xf32>
}
// -----
func.func @reshapes(%t: tensor<4x6xf32>) -> (tensor<?xf32>, tensor<4x2x3xf32>) {
  %f = tensor.cast %t : tensor<4x6xf32> to tensor<?x?xf32>
  %a = tensor.collapse_shape %f [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %b = tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
  %r = tensor.expand_shape %b [[0, 1, 2]] output_shape [4, 2, 3] : tensor<24xf32> into tensor<4x2x3xf32>
  return %a, %r : tensor<?xf32>, tensor<4x2x3xf32>
}
// expect:
func.func @reshapes(%arg0: tensor<4x6xf32>) -> (tensor<?xf32>, tensor<4x2x3xf32>) {
  %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
  %cast = tensor.cast %collapsed : tensor<24xf32> to tensor<?xf32>
  %expanded = tensor.expand_shape %arg0 [[0], [1, 2]] output_shape [4, 2, 3] : tensor<4x6xf32> into tensor<4x2x3xf32>
  return %cast, %expanded : tensor<?xf32>, tensor<4x2x3xf32>
}
// -----
func.func @pads(%t: tensor<4x6xf32>, %n: index, %x: f32) -> (tensor<?x?xf32>) {
  %c1 = arith.constant 1 : index
  %f = tensor.cast %t : tensor<4x6xf32> to tensor<?x?xf32>
  %a = tensor.pad %f low[%c1, 0] high[0, %n] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  %r = tensor.pad %a low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
// expect:
#map = affine_map<()[s0] -> (s0 + 2)>
func.func @pads(%arg0: tensor<4x6xf32>, %arg1: index, %arg2: f32) -> tensor<?x?xf32> {
  %0 = affine.apply #map()[%arg1]
  %padded = tensor.pad %arg0 low[2, 0] high[0, %0] {
  ^bb0(%arg3: index, %arg4: index):
    tensor.yield %arg2 : f32
  } : tensor<4x6xf32> to tensor<6x?xf32>
  %cast = tensor.cast %padded : tensor<6x?xf32> to tensor<?x?xf32>
  return %cast : tensor<?x?xf32>
}
// -----
func.func @concat(%t: tensor<4x6xf32>, %d: tensor<?x?xf32>) -> (tensor<?x?xf32>) {
  %r = tensor.concat dim(0) %t, %d : (tensor<4x6xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
// expect:
func.func @concat(%arg0: tensor<4x6xf32>, %arg1: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %cast = tensor.cast %arg1 : tensor<?x?xf32> to tensor<?x6xf32>
  %concat = tensor.concat dim(0) %arg0, %cast : (tensor<4x6xf32>, tensor<?x6xf32>) -> tensor<?x6xf32>
  %cast_0 = tensor.cast %concat : tensor<?x6xf32> to tensor<?x?xf32>
  return %cast_0 : tensor<?x?xf32>
}
// -----
func.func @one_thread(%d: tensor<?x?xf32>, %p: tensor<2xf32>) -> (tensor<?x?xf32>) {
  %c1 = arith.constant 1 : index
  %r = scf.forall (%i) in (1) shared_outs(%o = %d) -> tensor<?x?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %p into %o[%i, %c1] [1, 2] [1, 1] : tensor<2xf32> into tensor<?x?xf32>
    }
  }
  return %r : tensor<?x?xf32>
}
// expect:
func.func @one_thread(%arg0: tensor<?x?xf32>, %arg1: tensor<2xf32>) -> tensor<?x?xf32> {
  %inserted_slice = tensor.insert_slice %arg1 into %arg0[0, 1] [1, 2] [1, 1] : tensor<2xf32> into tensor<?x?xf32>
  return %inserted_slice : tensor<?x?xf32>
}
// -----
func.func @shared_cast(%t: tensor<4x6xf32>, %p: tensor<2xf32>) -> (tensor<?x?xf32>) {
  %c1 = arith.constant 1 : index
  %f = tensor.cast %t : tensor<4x6xf32> to tensor<?x?xf32>
  %r = scf.forall (%i) in (4) shared_outs(%o = %f) -> tensor<?x?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %p into %o[%i, %c1] [1, 2] [1, 1] : tensor<2xf32> into tensor<?x?xf32>
    }
  }
  return %r : tensor<?x?xf32>
}
// expect:
func.func @shared_cast(%arg0: tensor<4x6xf32>, %arg1: tensor<2xf32>) -> tensor<?x?xf32> {
  %0 = scf.forall (%arg2) in (4) shared_outs(%arg3 = %arg0) -> (tensor<4x6xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg1 into %arg3[%arg2, 1] [1, 2] [1, 1] : tensor<2xf32> into tensor<4x6xf32>
    }
  }
  %cast = tensor.cast %0 : tensor<4x6xf32> to tensor<?x?xf32>
  return %cast : tensor<?x?xf32>
}
// -----
func.func @unused_result(%d: tensor<?x?xf32>, %p: tensor<2xf32>) -> (tensor<?x?xf32>) {
  %c1 = arith.constant 1 : index
  %r = scf.forall (%i) in (4) shared_outs(%o = %d) -> tensor<?x?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %p into %o[%i, %c1] [1, 2] [1, 1] : tensor<2xf32> into tensor<?x?xf32>
    }
  }
  return %d : tensor<?x?xf32>
}
// expect:
func.func @unused_result(%arg0: tensor<?x?xf32>, %arg1: tensor<2xf32>) -> tensor<?x?xf32> {
  return %arg0 : tensor<?x?xf32>
}
// -----
func.func @transfers(%t: tensor<4x6xf32>, %n: index, %m: index, %x: f32) -> (tensor<?x?xf32>) {
  %f = tensor.cast %t : tensor<4x6xf32> to tensor<?x?xf32>
  %a = vector.transfer_read %f[%n, %n], %x : tensor<?x?xf32>, vector<2xf32>
  %r = vector.transfer_write %a, %f[%m, %m] : vector<2xf32>, tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
// expect:
func.func @transfers(%arg0: tensor<4x6xf32>, %arg1: index, %arg2: index, %arg3: f32) -> tensor<?x?xf32> {
  %0 = vector.transfer_read %arg0[%arg1, %arg1], %arg3 : tensor<4x6xf32>, vector<2xf32>
  %1 = vector.transfer_write %0, %arg0[%arg2, %arg2] : vector<2xf32>, tensor<4x6xf32>
  %cast = tensor.cast %1 : tensor<4x6xf32> to tensor<?x?xf32>
  return %cast : tensor<?x?xf32>
}
// -----
func.func @write_into_slice(%t: tensor<4x6xf32>, %d: tensor<?x?xf32>, %n: index, %m: index, %v: vector<4x6xf32>) -> (tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %a = vector.transfer_write %v, %t[%c0, %c0] : vector<4x6xf32>, tensor<4x6xf32>
  %b = tensor.extract_slice %a[0, 0] [%n, %m] [1, 1] : tensor<4x6xf32> to tensor<?x?xf32>
  %r = tensor.insert_slice %b into %d[1, 2] [%n, %m] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
// expect:
func.func @write_into_slice(%arg0: tensor<4x6xf32>, %arg1: tensor<?x?xf32>, %arg2: index, %arg3: index, %arg4: vector<4x6xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %extracted_slice = tensor.extract_slice %arg1[1, 2] [%arg2, %arg3] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %0 = vector.transfer_write %arg4, %extracted_slice[%c0, %c0] : vector<4x6xf32>, tensor<?x?xf32>
  %inserted_slice = tensor.insert_slice %0 into %arg1[1, 2] [%arg2, %arg3] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32>
  return %inserted_slice : tensor<?x?xf32>
}

// irkit-opt:

func.func @f(%g: vector<2x4xf32>) {
  // expected-error@+1 {{expected position attribute #1 to be a non-negative integer smaller than the corresponding vector dimension or poison (-1)}}
  vector.extract %g[2] : vector<4xf32> from vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{expected position attribute of rank no greater than vector rank}}
  vector.extract %v[0, 0] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{expected a scalar instead of a 0-d vector as the result type}}
  vector.extract %v[0] : vector<f32> from vector<4xf32>
  return
}

// -----

func.func @f(%x: f32, %g: vector<2x4xf32>) {
  // expected-error@+1 {{expected position attribute rank to match the dest vector rank}}
  vector.insert %x, %g [0] : f32 into vector<2x4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{number of operands and types do not match: got 1 operands and 4 types}}
  vector.from_elements %x : vector<4xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error@+1 {{dimension mismatch ([4] vs. 4)}}
  vector.broadcast %s : vector<[4]xf32> to vector<2x4xf32>
  return
}

// -----

func.func @f(%g: vector<2x4xf32>) {
  // expected-error@+1 {{source rank higher than destination rank}}
  vector.broadcast %g : vector<2x4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{expected sum(offsets, sizes) dimension 0 to be confined to [1, 5)}}
  vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error@+1 {{expected size at idx=0 to match the corresponding base size from the input vector (2 vs 4)}}
  vector.extract_strided_slice %s {offsets = [0], sizes = [2], strides = [1]} : vector<[4]xf32> to vector<[2]xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %gs: vector<2x[4]xf32>) {
  // expected-error@+1 {{mismatching scalable flags (at source vector idx=0)}}
  vector.insert_strided_slice %v, %gs {offsets = [0, 0], strides = [1]} : vector<4xf32> into vector<2x[4]xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error@+1 {{failed to verify that position is a multiple of the result length.}}
  vector.scalable.extract %s[2] : vector<4xf32> from vector<[4]xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error@+1 {{has different number of scalable dims at source (1) and result (0)}}
  vector.shape_cast %s : vector<[4]xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%z: vector<f32>) {
  // expected-error@+1 {{source/result bitwidth of the 0-D vector element types must be equal}}
  vector.bitcast %z : vector<f32> to vector<i64>
  return
}

// -----

func.func @f(%sq: vector<2x2xf32>) {
  // expected-error@+1 {{duplicate position index: 0}}
  vector.transpose %sq, [0, 0] : vector<2x2xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{mask index #2 out of range}}
  vector.shuffle %v, %v [0, 8] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error@+1 {{failed to verify that type of 'result' is double the width of the inputs}}
  vector.interleave %s, %s : vector<[4]xf32> -> vector<8xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{unsupported reduction type ''f32'' for kind 'xor'}}
  vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %g: vector<2x4xf32>) {
  // expected-error@+1 {{destination type 'vector<4xf32>' is incompatible with source type 'vector<2x4xf32>'}}
  vector.multi_reduction <add>, %g, %v [1] : vector<2x4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %g: vector<2x4xf32>) {
  // expected-error@+1 {{incompatible input/initial value shapes}}
  vector.scan <add>, %g, %v {inclusive = true, reduction_dim = 1} : vector<2x4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %s: vector<[4]xf32>) {
  // expected-error@+1 {{expected either both or only #2 operand dim to be scalable}}
  vector.outerproduct %s, %v : vector<[4]xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%g: vector<2x4xf32>) {
  // expected-error@+1 {{invalid contracting dimension map}}
  vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} %g, %g, %g : vector<2x4xf32>, vector<2x4xf32> into vector<2x4xf32>
  return
}

// -----

func.func @f(%g: vector<2x4xf32>, %h: vector<4x2xf32>) {
  // expected-error@+1 {{invalid accumulator/result vector shape, expected: 'vector<2x2xf32>'}}
  vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} %g, %h, %g : vector<2x4xf32>, vector<4x2xf32> into vector<2x4xf32>
  return
}

// -----

func.func @f(%sq: vector<2x2xf32>) {
  // expected-error@+1 {{expected indexing map 0 to be a projected permutation of its inputs}}
  vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, i)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} %sq, %sq, %sq : vector<2x2xf32>, vector<2x2xf32> into vector<2x2xf32>
  return
}

// -----

func.func @f(%x: f32, %v: vector<4xf32>) {
  // expected-error@+1 {{invalid indexing maps are non-invertible: ((d0, d1, d2) -> (d2, d2))}}
  vector.contract {indexing_maps = [affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> ()>], iterator_types = ["parallel", "parallel", "reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%i: index, %gap: memref<8xf32, strided<[2]>>) {
  // expected-error@+1 {{most minor memref dim must have unit stride}}
  vector.load %gap[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

func.func @f(%i: index, %g: vector<2x4xf32>, %row: memref<8xf32>) {
  // expected-error@+1 {{source memref has lower rank than the vector to store}}
  vector.store %g, %row[%i] : memref<8xf32>, vector<2x4xf32>
  return
}

// -----

func.func @f(%i: index, %v: vector<4xf32>, %k: vector<4xi1>, %m: memref<8x8xf32>) {
  // expected-error@+1 {{requires 2 indices}}
  vector.maskedload %m[%i], %k, %v : memref<8x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%i: index, %v: vector<4xf32>, %kg: vector<2x4xi1>, %row: memref<8xf32>) {
  // expected-error@+1 {{expected valueToStore dim to match mask dim}}
  vector.compressstore %row[%i], %kg, %v : memref<8xf32>, vector<2x4xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%i: index, %ints: vector<4xi32>, %g: vector<2x4xf32>, %kg: vector<2x4xi1>, %row: memref<8xf32>) {
  // expected-error@+1 {{expected result dim to match indices dim}}
  vector.gather %row[%i] [%ints], %kg, %g : memref<8xf32>, vector<4xi32>, vector<2x4xi1>, vector<2x4xf32> into vector<2x4xf32>
  return
}

// -----

func.func @f(%gap: memref<8xf32, strided<[2]>>) {
  // expected-error@+1 {{expects operand to be a memref with identity layout}}
  vector.type_cast %gap : memref<8xf32, strided<[2]>> to memref<vector<8xf32>>
  return
}

// -----

func.func @f(%x: f32, %i: index, %row: memref<8xf32>) {
  // expected-error@+1 {{expected a custom permutation_map when rank(source) != rank(destination)}}
  vector.transfer_read %row[%i], %x : memref<8xf32>, vector<2x4xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %m: memref<8x8xf32>) {
  // expected-error@+1 {{requires a permutation_map that is a permutation (found one dim used more than once)}}
  vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(i, j) -> (i, i)>} : memref<8x8xf32>, vector<2x4xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %row: memref<8xf32>) {
  // expected-error@+1 {{expects the in_bounds attr of same rank as permutation_map results: affine_map<(d0) -> (d0)> vs inBounds of size: 2}}
  vector.transfer_read %row[%i], %x {in_bounds = [true, true]} : memref<8xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%i: index, %v: vector<4xf32>, %row: memref<8xf32>) {
  // expected-error@+1 {{should not have broadcast dimensions}}
  vector.transfer_write %v, %row[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<8xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{only supports 'none set' or 'all set' scalable dimensions}}
  vector.constant_mask [2] : vector<[4]xi1>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim}}
  vector.constant_mask [0, 1] : vector<2x4xi1>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{must specify an operand for each result vector dimension}}
  vector.create_mask %i : vector<2x4xi1>
  return
}

// -----

func.func @f(%k: vector<4xi1>) {
  // expected-error@+1 {{expects a MaskableOpInterface within the mask region}}
  vector.mask %k { vector.step : vector<4xindex> } : vector<4xi1> -> vector<4xindex>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %kg: vector<2x4xi1>) {
  // expected-error@+1 {{expects a 'vector<4xi1>' mask for the maskable operation}}
  vector.mask %kg { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<2x4xi1> -> f32
  return
}

// -----

func.func @f(%x: f32, %v: vector<4xf32>, %k: vector<4xi1>) {
  // expected-error@+1 {{doesn't expect a passthru argument for this maskable operation}}
  vector.mask %k, %x { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{failed to verify that `source` or `punctuation` are not set when printing strings}}
  vector.print %x : f32 str "both"
  return
}

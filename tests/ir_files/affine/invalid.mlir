// irkit-opt:

func.func @f() {
  affine.for %i = 0 to 4 {
    // expected-error@below {{dimensional operand cannot be used as a symbol}}
    %r = affine.apply affine_map<()[s0] -> (s0)>()[%i]
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@below {{dimension or symbol index mismatch}}
  %r = affine.apply affine_map<(d0) -> (d0)>(%n, %n)
  return
}

// -----

func.func @f() {
  // expected-error@below {{affine map expect at least one result}}
  %r = affine.min affine_map<() -> ()>()
  return
}

// -----

func.func @f(%n: index, %m: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    %j = arith.addi %i, %n : index
    // expected-error@below {{operand cannot be used as a dimension id}}
    %r = affine.load %m[%j] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%x: f32, %m: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    // expected-error@below {{operand cannot be used as a symbol}}
    affine.store %x, %m[symbol(%i)] : memref<?xf32>
  }
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 4 {
    %zero = arith.constant 0 : index
    %buffer = memref.alloc(%i) : memref<?xf32>
    %size = memref.dim %buffer, %zero : memref<?xf32>
    // expected-error@below {{operand cannot be used as a symbol}}
    affine.for %j = 0 to %size {}
  }
  return
}

// -----

func.func @f(%n: index, %m: memref<?xf32>) {
  // expected-error@below {{affine map num results must equal memref rank}}
  %r = affine.load %m[%n, %n] : memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  // expected-error@below {{requires memref and vector types of the same elemental type}}
  %r = affine.vector_load %m[0] : memref<?xf32>, vector<2xi8>
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  // expected-error@below {{attribute 'localityHint' failed to satisfy constraint: 32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3}}
  affine.prefetch %m[0], read, locality<4>, data : memref<?xf32>
  return
}

// -----

func.func @f(%n: index, %m: memref<?xf32>) {
  // expected-error@below {{expected two stride related operands}}
  affine.dma_start %m[0], %m[0], %m[0], %n, %n : memref<?xf32>, memref<?xf32>, memref<?xf32>
  return
}

// -----

func.func @f(%n: index, %m: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    %j = arith.muli %i, %i : index
    // expected-error@below {{index must be a valid dimension or symbol identifier}}
    affine.dma_wait %m[%j], %n : memref<?xf32>
  }
  return
}

// -----

func.func @f() {
  // expected-error@below {{lower loop bound affine map with multiple results requires 'max' prefix}}
  affine.for %i = affine_map<() -> (1, 2)>() to 4 {}
  return
}

// -----

func.func @f() {
  // expected-error@below {{expected step to be representable as a positive signed integer}}
  affine.for %i = 0 to 4 step -1 {}
  return
}

// -----

func.func @f(%x: f32) {
  affine.for %i = 0 to 4 {
    // expected-error@below {{parent of yield must have same number of results as the yield operands}}
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{along control flow edge from parent to parent: region branch point has 0 operands, but region successor needs 1 inputs}}
  // expected-note@below {{region branch point}}
  %r = affine.if affine_set<() : (1 >= 0)>() -> f32 { affine.yield %x : f32 }
  return
}

// -----

func.func @f() {
  // expected-error@below {{the number of region arguments (2) and the number of map groups for lower (1) and upper bound (1), and the number of steps (2) must all match}}
  affine.parallel (%i, %j) = (0) to (4) {}
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{result type cannot match reduction attribute}}
  %r = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 { affine.yield %x : f32 }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@below {{no basis element may be statically non-positive}}
  %r = affine.delinearize_index %n into (0) : index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@below {{should be passed a basis element for each index except possibly the first}}
  %r = affine.linearize_index [%n] by (2, 3) : index
  return
}

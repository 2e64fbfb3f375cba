// irkit-opt: --lower-affine --mlir-print-local-scope
// Divisions round down or up, whatever the sign.
// differs from MLIR: it negates the dividend of a ceildiv, which the least index does not survive
func.func @f(%n: index) -> index {
  %r = affine.apply affine_map<(d0) -> (d0 mod 3 + d0 floordiv 4 + d0 ceildiv 5)>(%n)
  return %r : index
}
// expect:
func.func @f(%arg0: index) -> index {
  %c3 = arith.constant 3 : index
  %0 = arith.remsi %arg0, %c3 : index
  %c0 = arith.constant 0 : index
  %1 = arith.cmpi slt, %0, %c0 : index
  %2 = arith.addi %0, %c3 : index
  %3 = arith.select %1, %2, %0 : index
  %c4 = arith.constant 4 : index
  %c0_0 = arith.constant 0 : index
  %c-1 = arith.constant -1 : index
  %4 = arith.cmpi slt, %arg0, %c0_0 : index
  %5 = arith.subi %c-1, %arg0 : index
  %6 = arith.select %4, %5, %arg0 : index
  %7 = arith.divsi %6, %c4 : index
  %8 = arith.subi %c-1, %7 : index
  %9 = arith.select %4, %8, %7 : index
  %10 = arith.addi %3, %9 : index
  %c5 = arith.constant 5 : index
  %c0_1 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %11 = arith.cmpi sle, %arg0, %c0_1 : index
  %12 = arith.subi %arg0, %c1 : index
  %13 = arith.select %11, %arg0, %12 : index
  %14 = arith.divsi %13, %c5 : index
  %15 = arith.addi %14, %c1 : index
  %16 = arith.select %11, %14, %15 : index
  %17 = arith.addi %10, %16 : index
  return %17 : index
}
// -----
// Bounds with several results, and a carried value.
func.func @f(%n: index, %m: memref<64xf32>, %x: f32) -> f32 {
  %r = affine.for %i = max affine_map<()[s0] -> (s0 - 8, 0)>()[%n] to min affine_map<()[s0] -> (s0, 32)>()[%n] step 2 iter_args(%s = %x) -> (f32) {
    %v = affine.load %m[%i * 2] : memref<64xf32>
    affine.store %s, %m[%i] : memref<64xf32>
    affine.yield %v : f32
  }
  return %r : f32
}
// expect:
func.func @f(%arg0: index, %arg1: memref<64xf32>, %arg2: f32) -> f32 {
  %c-8 = arith.constant -8 : index
  %0 = arith.addi %arg0, %c-8 : index
  %c0 = arith.constant 0 : index
  %1 = arith.maxsi %0, %c0 : index
  %c32 = arith.constant 32 : index
  %2 = arith.minsi %arg0, %c32 : index
  %c2 = arith.constant 2 : index
  %3 = scf.for %arg3 = %1 to %2 step %c2 iter_args(%arg4 = %arg2) -> (f32) {
    %c2_0 = arith.constant 2 : index
    %4 = arith.muli %arg3, %c2_0 overflow<nsw> : index
    %5 = memref.load %arg1[%4] : memref<64xf32>
    memref.store %arg4, %arg1[%arg3] : memref<64xf32>
    scf.yield %5 : f32
  }
  return %3 : f32
}
// -----
// A condition is the conjunction of its constraints.
func.func @f(%a: index, %b: index) -> index {
  %r = affine.if affine_set<()[s0, s1] : (s0 - 1 >= 0, s1 == 0)>()[%a, %b] -> index {
    affine.yield %a : index
  } else {
    affine.yield %b : index
  }
  return %r : index
}
// expect:
func.func @f(%arg0: index, %arg1: index) -> index {
  %c0 = arith.constant 0 : index
  %c-1 = arith.constant -1 : index
  %0 = arith.addi %arg0, %c-1 : index
  %1 = arith.cmpi sge, %0, %c0 : index
  %2 = arith.cmpi eq, %arg1, %c0 : index
  %3 = arith.andi %1, %2 : i1
  %4 = scf.if %3 -> (index) {
    scf.yield %arg0 : index
  } else {
    scf.yield %arg1 : index
  }
  return %4 : index
}
// -----
// A reduction starts from its identity.
func.func @f(%n: index, %m: memref<64xf32>) -> f32 {
  %r = affine.parallel (%i) = (0) to (symbol(%n)) step (2) reduce ("maximumf") -> f32 {
    %v = affine.load %m[%i] : memref<64xf32>
    affine.yield %v : f32
  }
  return %r : f32
}
// expect:
func.func @f(%arg0: index, %arg1: memref<64xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %cst = arith.constant 0xFF800000 : f32
  %0 = scf.parallel (%arg2) = (%c0) to (%arg0) step (%c2) init (%cst) -> f32 {
    %1 = memref.load %arg1[%arg2] : memref<64xf32>
    scf.reduce(%1 : f32) {
    ^bb0(%arg3: f32, %arg4: f32):
      %2 = arith.maximumf %arg3, %arg4 : f32
      scf.reduce.return %2 : f32
    }
  }
  return %0 : f32
}
// -----
// Vectors, prefetches and transfers.
func.func @f(%n: index, %m: memref<64xf32>, %tag: memref<1xi32>) {
  %v = affine.vector_load %m[%n] : memref<64xf32>, vector<4xf32>
  affine.vector_store %v, %m[4] : memref<64xf32>, vector<4xf32>
  affine.prefetch %m[%n + 1], write, locality<2>, data : memref<64xf32>
  affine.dma_start %m[0], %m[%n], %tag[0], %n : memref<64xf32>, memref<64xf32>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
// expect:
func.func @f(%arg0: index, %arg1: memref<64xf32>, %arg2: memref<1xi32>) {
  %0 = vector.load %arg1[%arg0] : memref<64xf32>, vector<4xf32>
  %c4 = arith.constant 4 : index
  vector.store %0, %arg1[%c4] : memref<64xf32>, vector<4xf32>
  %c1 = arith.constant 1 : index
  %1 = arith.addi %arg0, %c1 : index
  memref.prefetch %arg1[%1], write, locality<2>, data : memref<64xf32>
  %c0 = arith.constant 0 : index
  %c0_0 = arith.constant 0 : index
  memref.dma_start %arg1[%c0], %arg1[%arg0], %arg0, %arg2[%c0_0] : memref<64xf32>, memref<64xf32>, memref<1xi32>
  %c0_1 = arith.constant 0 : index
  memref.dma_wait %arg2[%c0_1], %arg0 : memref<1xi32>
  return
}
// -----
// Coordinates.
func.func @f(%a: index, %b: index) -> index {
  %c:3 = affine.delinearize_index %a into (%b, 4) : index, index, index
  %r = affine.linearize_index disjoint [%c#2, %c#1, %c#0] by (4, %b, 3) : index
  return %r : index
}
// expect:
func.func @f(%arg0: index, %arg1: index) -> index {
  %c4 = arith.constant 4 : index
  %c4_0 = arith.constant 4 : index
  %0 = arith.muli %arg1, %c4_0 overflow<nsw, nuw> : index
  %c0 = arith.constant 0 : index
  %1 = arith.floordivsi %arg0, %0 : index
  %2 = arith.remsi %arg0, %0 : index
  %3 = arith.cmpi slt, %2, %c0 : index
  %4 = arith.addi %2, %0 overflow<nsw> : index
  %5 = arith.select %3, %4, %2 : index
  %6 = arith.divsi %5, %c4 : index
  %7 = arith.remsi %arg0, %c4 : index
  %8 = arith.cmpi slt, %7, %c0 : index
  %9 = arith.addi %7, %c4 overflow<nsw> : index
  %10 = arith.select %8, %9, %7 : index
  %c3 = arith.constant 3 : index
  %c3_1 = arith.constant 3 : index
  %11 = arith.muli %arg1, %c3_1 overflow<nsw, nuw> : index
  %12 = arith.muli %10, %11 overflow<nsw> : index
  %13 = arith.muli %6, %c3 overflow<nsw> : index
  %14 = arith.addi %12, %13 overflow<nsw> : index
  %15 = arith.addi %14, %1 overflow<nsw> : index
  return %15 : index
}
// -----
// differs from MLIR: it has no affine.apply on vectors
func.func @f(%v: vector<2xindex>) -> vector<2xindex> {
  %r = affine.apply affine_map<(d0) -> (d0 * 3 + 1)>(%v) : vector<2xindex>
  return %r : vector<2xindex>
}
// expect:
func.func @f(%arg0: vector<2xindex>) -> vector<2xindex> {
  %cst = arith.constant dense<3> : vector<2xindex>
  %0 = arith.muli %arg0, %cst overflow<nsw> : vector<2xindex>
  %cst_0 = arith.constant dense<1> : vector<2xindex>
  %1 = arith.addi %0, %cst_0 : vector<2xindex>
  return %1 : vector<2xindex>
}
// -----
// differs from MLIR: it has no affine.apply on tensors
func.func @f(%v: tensor<?xindex>) {
  // expected-error @+1 {{failed to legalize operation 'affine.apply'}}
  %r = affine.apply affine_map<(d0) -> (d0 + 1)>(%v) : tensor<?xindex>
  return
}
// -----
// differs from MLIR: it leaves the op, and reports success
func.func @f(%n: index) {
  // expected-error @+1 {{failed to legalize operation 'affine.apply'}}
  %r = affine.apply affine_map<(d0) -> (d0 floordiv -2)>(%n)
  return
}
// -----
// differs from MLIR: it makes a vector.load that is not valid
func.func @f(%m: memref<8xf32, strided<[2]>>) -> vector<4xf32> {
  // expected-error @+1 {{failed to legalize operation 'affine.vector_load'}}
  %v = affine.vector_load %m[0] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return %v : vector<4xf32>
}
// -----
// differs from MLIR: it makes a vector.store that is not valid
func.func @f(%m: memref<8xf32>, %v: vector<2x2xf32>) {
  // expected-error @+1 {{failed to legalize operation 'affine.vector_store'}}
  affine.vector_store %v, %m[0] : memref<8xf32>, vector<2x2xf32>
  return
}

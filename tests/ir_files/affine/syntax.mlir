// irkit-opt: --mlir-print-local-scope

func.func @indices(%arg0: index, %arg1: index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv 3 + s0)>(%arg0)[%arg1] {note}
  %1 = affine.min affine_map<(d0)[s0] -> (16, -d0 + s0)>(%arg0)[%arg1]
  %2 = affine.max affine_map<() -> (1, 2)>()
  %3:3 = affine.delinearize_index %arg0 into (%arg1, 5) : index, index, index
  %4 = affine.linearize_index [%arg0, %arg1] by (7) : index
  %5 = affine.linearize_index disjoint [%arg0, %arg1] by (%arg1, 7) {note} : index
  return
}

// -----

func.func @accesses(%arg0: memref<?x6xf32>, %arg1: memref<f32>, %arg2: memref<1xi32>, %arg3: index, %arg4: index) {
  %0 = affine.load %arg0[%arg3 * 2 - symbol(%arg4), %arg3 mod 6] {note} : memref<?x6xf32>
  affine.store %0, %arg1[] : memref<f32>
  %1 = affine.vector_load %arg0[%arg3, 2] : memref<?x6xf32>, vector<4xf32>
  affine.vector_store %1, %arg0[%arg4, %arg3] : memref<?x6xf32>, vector<4xf32>
  affine.prefetch %arg0[%arg3 + 1, 0], write, locality<1>, instr : memref<?x6xf32>
  affine.dma_start %arg0[%arg3, 0], %arg0[symbol(%arg4), 1], %arg2[0], %arg4, %arg3, %arg3 : memref<?x6xf32>, memref<?x6xf32>, memref<1xi32>
  affine.dma_wait %arg2[0], %arg4 : memref<1xi32>
  return
}

// -----

func.func @control(%arg0: index, %arg1: f32) {
  affine.for %arg2 = -2 to %arg0 step 3 {
    %0 = affine.for %arg3 = affine_map<(d0) -> (d0)>(%arg2) to min affine_map<(d0)[s0] -> (d0 + 3, s0)>(%arg2)[%arg0] iter_args(%arg4 = %arg1) -> (f32) {
      %2 = affine.if affine_set<(d0)[s0] : (d0 - s0 == 0)>(%arg3)[%arg0] -> f32 {
        affine.yield %arg4 : f32
      } else {
        affine.yield %arg1 : f32
      }
      affine.yield %2 : f32
    } {note}
    %1 = affine.parallel (%arg3, %arg4) = (max(%arg2, 0), %arg2 + 1) to (symbol(%arg0), min(9, %arg2 + symbol(%arg0))) step (1, 2) reduce ("mulf") -> (f32) {
      affine.yield %arg1 : f32
    }
  }
  affine.parallel () = () to () {
  }
  return
}

// -----

// Pure functions of symbols, and the sizes of buffers made from them, are symbols at any depth.
func.func @derived_symbols(%arg0: index, %arg1: memref<?xf32>) {
  affine.for %arg2 = 0 to 4 {
    %c0 = arith.constant 0 : index
    %0 = arith.addi %arg0, %c0 : index
    %alloc = memref.alloc(%0) : memref<?xf32>
    %cast = memref.cast %alloc : memref<?xf32> to memref<?xf32>
    %dim = memref.dim %cast, %c0 : memref<?xf32>
    %1:2 = affine.delinearize_index %arg2 into (2, 2) : index, index
    %2 = affine.load %arg1[%1#1 + symbol(%dim)] : memref<?xf32>
  }
  return
}

// -----

// differs from MLIR: there, affine.apply takes only scalars
func.func @elementwise(%arg0: vector<2xindex>) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%arg0)[%arg0] {note} : vector<2xindex>
  %1 = affine.apply affine_map<() -> (3)>() : tensor<?xindex>
  return
}

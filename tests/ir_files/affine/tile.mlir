// irkit-opt: --affine-loop-tile=tile-size=8 --mlir-print-local-scope
// A matrix product, with full tiles, partial ones, and a loop shorter than a tile.
// differs from MLIR: it takes the arguments to be distinct without saying so
func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %n: index) {
  affine.for %i = 0 to 32 {
    affine.for %j = 0 to %n {
      affine.for %k = 0 to 5 {
        %x = affine.load %a[%i, %k] : memref<?x?xf32>
        %y = affine.load %b[%k, %j] : memref<?x?xf32>
        %z = affine.load %c[%i, %j] : memref<?x?xf32>
        %p = arith.mulf %x, %y : f32
        %s = arith.addf %z, %p : f32
        affine.store %s, %c[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}
// expect:
func.func @f(%arg0: memref<?x?xf32>, %arg1: memref<?x?xf32>, %arg2: memref<?x?xf32>, %arg3: index) {
  %0:2 = memref.distinct_objects %arg2, %arg0 : memref<?x?xf32>, memref<?x?xf32>
  %1:2 = memref.distinct_objects %0#0, %arg1 : memref<?x?xf32>, memref<?x?xf32>
  affine.for %arg4 = 0 to 32 step 8 {
    affine.for %arg5 = 0 to %arg3 step 8 {
      affine.for %arg6 = 0 to 5 step 8 {
        affine.for %arg7 = affine_map<(d0) -> (d0)>(%arg4) to affine_map<(d0) -> (d0 + 8)>(%arg4) {
          affine.for %arg8 = affine_map<(d0) -> (d0)>(%arg5) to min affine_map<(d0)[s0] -> (d0 + 8, s0)>(%arg5)[%arg3] {
            affine.for %arg9 = affine_map<(d0) -> (d0)>(%arg6) to affine_map<(d0) -> (d0 + 5)>(%arg6) {
              %2 = affine.load %0#1[%arg7, %arg9] : memref<?x?xf32>
              %3 = affine.load %1#1[%arg9, %arg8] : memref<?x?xf32>
              %4 = affine.load %1#0[%arg7, %arg8] : memref<?x?xf32>
              %5 = arith.mulf %2, %3 : f32
              %6 = arith.addf %4, %5 : f32
              affine.store %6, %1#0[%arg7, %arg8] : memref<?x?xf32>
            }
          }
        }
      }
    }
  }
  return
}

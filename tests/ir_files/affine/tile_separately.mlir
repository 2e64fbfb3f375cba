// irkit-opt: '--affine-loop-tile=tile-size=8 separate' --mlir-print-local-scope
// Full tiles get loops of their own, without a minimum.
func.func @f(%a: memref<?x?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to %n {
      affine.store %x, %a[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
// expect:
func.func @f(%arg0: memref<?x?xf32>, %arg1: index, %arg2: f32) {
  affine.for %arg3 = 0 to 64 step 8 {
    affine.for %arg4 = 0 to %arg1 step 8 {
      affine.if affine_set<(d0)[s0] : (-d0 + s0 - 8 >= 0)>(%arg4)[%arg1] {
        affine.for %arg5 = affine_map<(d0) -> (d0)>(%arg3) to affine_map<(d0) -> (d0 + 8)>(%arg3) {
          affine.for %arg6 = affine_map<(d0) -> (d0)>(%arg4) to affine_map<(d0) -> (d0 + 8)>(%arg4) {
            affine.store %arg2, %arg0[%arg5, %arg6] : memref<?x?xf32>
          }
        }
      } else {
        affine.for %arg5 = affine_map<(d0) -> (d0)>(%arg3) to affine_map<(d0) -> (d0 + 8)>(%arg3) {
          affine.for %arg6 = affine_map<(d0) -> (d0)>(%arg4) to min affine_map<(d0)[s0] -> (d0 + 8, s0)>(%arg4)[%arg1] {
            affine.store %arg2, %arg0[%arg5, %arg6] : memref<?x?xf32>
          }
        }
      }
    }
  }
  return
}

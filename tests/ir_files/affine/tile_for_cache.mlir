// irkit-opt: --affine-loop-tile=cache-size=64 --mlir-print-local-scope
// Without sizes, they follow from how much memory the nest touches.
// differs from MLIR: it takes the arguments to be distinct without saying so
func.func @f(%a: memref<1024x1024xf32>, %b: memref<1024x1024xf32>) {
  affine.for %i = 0 to 512 {
    affine.for %j = 0 to 1000 {
      %x = affine.load %a[%j, %i] : memref<1024x1024xf32>
      affine.store %x, %b[%i, %j] : memref<1024x1024xf32>
    }
  }
  return
}
// expect:
func.func @f(%arg0: memref<1024x1024xf32>, %arg1: memref<1024x1024xf32>) {
  %0:2 = memref.distinct_objects %arg1, %arg0 : memref<1024x1024xf32>, memref<1024x1024xf32>
  affine.for %arg2 = 0 to 512 step 4 {
    affine.for %arg3 = 0 to 1000 step 8 {
      affine.for %arg4 = affine_map<(d0) -> (d0)>(%arg2) to affine_map<(d0) -> (d0 + 4)>(%arg2) {
        affine.for %arg5 = affine_map<(d0) -> (d0)>(%arg3) to affine_map<(d0) -> (d0 + 8)>(%arg3) {
          %1 = affine.load %0#1[%arg5, %arg4] : memref<1024x1024xf32>
          affine.store %1, %0#0[%arg4, %arg5] : memref<1024x1024xf32>
        }
      }
    }
  }
  return
}

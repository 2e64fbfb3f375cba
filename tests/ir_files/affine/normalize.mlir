// irkit-opt: --affine-loop-normalize --mlir-print-local-scope
// The old counter is computed from the new one.
func.func @f(%n: index) {
  affine.for %i = -3 to min affine_map<()[s0] -> (s0, 20)>()[%n] step 4 {
    "use.it"(%i) : (index) -> ()
  }
  return
}
// expect:
func.func @f(%arg0: index) {
  affine.for %arg1 = 0 to min affine_map<()[s0] -> ((s0 + 3) ceildiv 4, 6)>()[%arg0] {
    %0 = affine.apply affine_map<(d0) -> (d0 * 4 - 3)>(%arg1)
    "use.it"(%0) : (index) -> ()
  }
  return
}
// -----
// Each counter of a parallel loop.
func.func @f(%n: index) {
  affine.parallel (%i, %j) = (1, symbol(%n)) to (10, 8) step (3, 1) {
    "use.it"(%i, %j) : (index, index) -> ()
  }
  return
}
// expect:
func.func @f(%arg0: index) {
  affine.parallel (%arg1, %arg2) = (0, 0) to (3, -symbol(%arg0) + 8) {
    %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 3 + 1)>(%arg1)[%arg0]
    %1 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%arg2)[%arg0]
    "use.it"(%0, %1) : (index, index) -> ()
  }
  return
}

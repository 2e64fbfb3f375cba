// irkit-opt: --affine-loop-normalize --mlir-print-local-scope
// The old counter is computed from the new one.
// differs from MLIR: the distance between its bounds can wrap
func.func @f(%n: index) {
  affine.for %i = -3 to min affine_map<()[s0] -> (s0, 20)>()[%n] step 4 {
    "use.it"(%i) : (index) -> ()
  }
  return
}
// expect:
func.func @f(%arg0: index) {
  %0 = affine.min affine_map<()[s0] -> (s0, 20)>()[%arg0]
  %c-3 = arith.constant -3 : index
  %1 = arith.maxsi %0, %c-3 : index
  %2 = arith.subi %1, %c-3 : index
  affine.for %arg1 = 0 to affine_map<()[s0] -> (s0 ceildiv 4)>()[%2] {
    %3 = affine.apply affine_map<(d0) -> (d0 * 4 - 3)>(%arg1)
    "use.it"(%3) : (index) -> ()
  }
  return
}
// -----
// Each counter of a parallel loop.
// differs from MLIR: the distance between its bounds can wrap
func.func @f(%n: index) {
  affine.parallel (%i, %j) = (1, symbol(%n)) to (10, 8) step (3, 1) {
    "use.it"(%i, %j) : (index, index) -> ()
  }
  return
}
// expect:
func.func @f(%arg0: index) {
  %c8 = arith.constant 8 : index
  %0 = arith.maxsi %c8, %arg0 : index
  %1 = arith.subi %0, %arg0 : index
  affine.parallel (%arg1, %arg2) = (0, 0) to (3, symbol(%1)) {
    %2 = affine.apply affine_map<(d0)[s0] -> (d0 * 3 + 1)>(%arg1)[%arg0]
    %3 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%arg2)[%arg0]
    "use.it"(%2, %3) : (index, index) -> ()
  }
  return
}

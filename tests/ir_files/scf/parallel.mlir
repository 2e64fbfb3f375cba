// irkit-opt:

func.func @reductions(%arg0: index, %arg1: i32, %arg2: f32) {
  scf.parallel (%arg3, %arg4) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) {
    scf.reduce 
  } {tag}
  %0:2 = scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) init (%arg1, %arg2) -> (i32, f32) {
    scf.reduce(%arg1, %arg2 : i32, f32) {
    ^bb0(%arg4: i32, %arg5: i32):
      scf.reduce.return %arg4 : i32
    }, {
    ^bb0(%arg4: f32, %arg5: f32):
      scf.reduce.return %arg5 : f32
    }
  }
  return
}

// -----

func.func @grids(%arg0: index, %arg1: tensor<4xi32>) {
  scf.forall (%arg2, %arg3) in (4, %arg0) {
  }
  scf.forall (%arg2) = (1) to (%arg0) step (2) {
  }
  %0 = scf.forall (%arg2) in (4) shared_outs(%arg3 = %arg1) -> (tensor<4xi32>) {
    scf.forall.in_parallel {
    }
  }
  return
}

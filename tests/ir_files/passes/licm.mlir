// irkit-opt: --loop-invariant-code-motion
// Each op leaves as many loops as it can. A load stays, and so does a division that may trap.
func.func @f(%m: memref<i32>, %x: i32, %y: i32, %low: index, %high: index) {
  scf.for %i = %low to %high step %low {
    affine.for %j = 0 to 4 {
      %three = arith.constant 3 : i32
      %third = arith.divsi %x, %three : i32
      %row = arith.muli %i, %i : index
      %risky = arith.divsi %x, %y : i32
      %loaded = memref.load %m[] : memref<i32>
      "t.use"(%third, %row, %risky, %loaded, %j) : (i32, index, i32, i32, index) -> ()
    }
  }
  return
}
// expect:
func.func @f(%arg0: memref<i32>, %arg1: i32, %arg2: i32, %arg3: index, %arg4: index) {
  %c3_i32 = arith.constant 3 : i32
  %0 = arith.divsi %arg1, %c3_i32 : i32
  scf.for %arg5 = %arg3 to %arg4 step %arg3 {
    %1 = arith.muli %arg5, %arg5 : index
    affine.for %arg6 = 0 to 4 {
      %2 = arith.divsi %arg1, %arg2 : i32
      %3 = memref.load %arg0[] : memref<i32>
      "t.use"(%0, %1, %2, %3, %arg6) : (i32, index, i32, i32, index) -> ()
    }
  }
  return
}

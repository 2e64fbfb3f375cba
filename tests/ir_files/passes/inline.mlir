// irkit-opt: --inline
// The callee is simplified first, and erased once unused; a public one stays.
func.func private @twice(%x: i32) -> i32 {
  %r = arith.addi %x, %x : i32
  return %r : i32
}
func.func @four_times(%x: i32) -> i32 {
  %a = call @twice(%x) : (i32) -> i32
  %b = call @twice(%a) : (i32) -> i32
  return %b : i32
}
func.func @twelve() -> i32 {
  %three = arith.constant 3 : i32
  %r = call @four_times(%three) : (i32) -> i32
  return %r : i32
}
// expect:
func.func @four_times(%arg0: i32) -> i32 {
  %0 = arith.addi %arg0, %arg0 : i32
  %1 = arith.addi %0, %0 : i32
  return %1 : i32
}
func.func @twelve() -> i32 {
  %c12_i32 = arith.constant 12 : i32
  return %c12_i32 : i32
}
// -----
// Several blocks fit in a function, but not in a loop.
func.func private @guard(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^print, ^skip
^print:
  vector.print %x : i32
  return %x : i32
^skip:
  %square = arith.muli %x, %x : i32
  return %square : i32
}
func.func @f(%c: i1, %x: i32, %i: index, %n: index) -> i32 {
  %r = call @guard(%c, %x) : (i1, i32) -> i32
  scf.for %k = %i to %n step %i {
    %unused = func.call @guard(%c, %r) : (i1, i32) -> i32
  }
  return %r : i32
}
// expect:
func.func private @guard(%arg0: i1, %arg1: i32) -> i32 {
  cf.cond_br %arg0, ^bb1, ^bb2
^bb1:  // pred: ^bb0
  vector.print %arg1 : i32
  return %arg1 : i32
^bb2:  // pred: ^bb0
  %0 = arith.muli %arg1, %arg1 : i32
  return %0 : i32
}
func.func @f(%arg0: i1, %arg1: i32, %arg2: index, %arg3: index) -> i32 {
  cf.cond_br %arg0, ^bb1, ^bb2
^bb1:  // pred: ^bb0
  vector.print %arg1 : i32
  cf.br ^bb3(%arg1 : i32)
^bb2:  // pred: ^bb0
  %0 = arith.muli %arg1, %arg1 : i32
  cf.br ^bb3(%0 : i32)
^bb3(%1: i32):  // 2 preds: ^bb1, ^bb2
  scf.for %arg4 = %arg2 to %arg3 step %arg2 {
    %2 = func.call @guard(%arg0, %1) : (i1, i32) -> i32
  }
  return %1 : i32
}
// -----
// Recursion, unknown ops and no_inline each keep a call.
func.func private @forever() {
  call @forever() : () -> ()
  return
}
func.func private @foreign() {
  "t.op"() : () -> ()
  return
}
func.func private @marked() attributes {no_inline} {
  return
}
func.func @f() {
  call @forever() : () -> ()
  call @foreign() : () -> ()
  call @marked() : () -> ()
  return
}
// expect:
func.func private @forever() {
  call @forever() : () -> ()
  return
}
func.func private @foreign() {
  "t.op"() : () -> ()
  return
}
func.func private @marked() attributes {no_inline} {
  return
}
func.func @f() {
  call @forever() : () -> ()
  call @foreign() : () -> ()
  call @marked() : () -> ()
  return
}
// -----
// differs from MLIR: it inlines both calls, and a loop counter is not a valid symbol.
func.func private @clear(%m: memref<8xf32>, %i: index, %x: f32) {
  affine.store %x, %m[symbol(%i)] : memref<8xf32>
  return
}
func.func @f(%m: memref<8xf32>, %fixed: index, %x: f32) {
  affine.for %i = 0 to 3 {
    func.call @clear(%m, %fixed, %x) : (memref<8xf32>, index, f32) -> ()
    func.call @clear(%m, %i, %x) : (memref<8xf32>, index, f32) -> ()
  }
  return
}
// expect:
func.func private @clear(%arg0: memref<8xf32>, %arg1: index, %arg2: f32) {
  affine.store %arg2, %arg0[symbol(%arg1)] : memref<8xf32>
  return
}
func.func @f(%arg0: memref<8xf32>, %arg1: index, %arg2: f32) {
  affine.for %arg3 = 0 to 3 {
    affine.store %arg2, %arg0[symbol(%arg1)] : memref<8xf32>
    func.call @clear(%arg0, %arg3, %arg2) : (memref<8xf32>, index, f32) -> ()
  }
  return
}

// irkit-opt: --canonicalize
// An empty diamond becomes a selection.
func.func @f(%c: i1, %x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  cf.assert %true, "always"
  cf.cond_br %c, ^left, ^right
^left:
  cf.br ^join(%x : i32)
^right:
  cf.br ^join(%y : i32)
^join(%r: i32):
  return %r : i32
}
// expect:
func.func @f(%arg0: i1, %arg1: i32, %arg2: i32) -> i32 {
  %0 = arith.select %arg0, %arg1, %arg2 : i32
  return %0 : i32
}
// -----
// A block knows the condition that led to it.
func.func @f(%c: i1, %d: i1) {
  cf.cond_br %c, ^again, ^out
^again:
  "t.use"(%c) : (i1) -> ()
  cf.cond_br %c, ^check, ^out
^check:
  cf.cond_br %d, ^never, ^out
^never:
  ub.unreachable
^out:
  return
}
// expect:
func.func @f(%arg0: i1, %arg1: i1) {
  %true = arith.constant true
  cf.cond_br %arg0, ^bb1, ^bb2
^bb1:  // pred: ^bb0
  "t.use"(%true) : (i1) -> ()
  cf.br ^bb2
^bb2:  // 2 preds: ^bb0, ^bb1
  return
}
// -----
func.func @f(%flag: i8) {
  cf.switch %flag : i8, [default: ^rest, 3: ^three, 4: ^rest]
^rest:
  "t.rest"() : () -> ()
  cf.switch %flag : i8, [default: ^out, 3: ^three, 5: ^five]
^three:
  "t.three"() : () -> ()
  cf.br ^out
^five:
  "t.five"() : () -> ()
  cf.br ^out
^out:
  return
}
// expect:
func.func @f(%arg0: i8) {
  cf.switch %arg0 : i8, [
    default: ^bb1,
    3: ^bb2
  ]
^bb1:  // pred: ^bb0
  "t.rest"() : () -> ()
  cf.switch %arg0 : i8, [
    default: ^bb4,
    5: ^bb3
  ]
^bb2:  // pred: ^bb0
  "t.three"() : () -> ()
  cf.br ^bb4
^bb3:  // pred: ^bb1
  "t.five"() : () -> ()
  cf.br ^bb4
^bb4:  // 3 preds: ^bb1, ^bb2, ^bb3
  return
}
// -----
// A cycle of empty blocks is not followed for ever.
func.func @f(%c: i1) {
  cf.cond_br %c, ^ping, ^pong
^ping:
  cf.br ^pong
^pong:
  cf.br ^ping
}
// expect:
func.func @f(%arg0: i1) {
  cf.cond_br %arg0, ^bb1, ^bb2
^bb1:  // 2 preds: ^bb0, ^bb2
  cf.br ^bb2
^bb2:  // 2 preds: ^bb0, ^bb1
  cf.br ^bb1
}
// -----
// differs from MLIR: it merges the dead loop's blocks, so %next uses itself, and never ends.
func.func @f(%x: i32) -> i32 {
  %false = arith.constant false
  %one = arith.constant 1 : i32
  cf.cond_br %false, ^head(%x : i32), ^out(%x : i32)
^head(%i: i32):
  %next = arith.addi %i, %one : i32
  %more = "t.test"() : () -> i1
  cf.cond_br %more, ^latch, ^out(%next : i32)
^latch:
  "t.work"() : () -> ()
  cf.br ^head(%next : i32)
^out(%r: i32):
  return %r : i32
}
// expect:
func.func @f(%arg0: i32) -> i32 {
  return %arg0 : i32
}

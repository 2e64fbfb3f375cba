// irkit-opt: --canonicalize
// Two ifs on opposite conditions merge, and what comes from outside is selected.
func.func @f(%c: i1, %x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r = scf.if %c -> i32 {
    "t.first"(%c) : (i1) -> ()
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  scf.if %not {
    "t.second"(%x) : (i32) -> ()
  }
  return %r : i32
}
// expect:
func.func @f(%arg0: i1, %arg1: i32, %arg2: i32) -> i32 {
  %true = arith.constant true
  %0 = arith.select %arg0, %arg1, %arg2 : i32
  scf.if %arg0 {
    "t.first"(%true) : (i1) -> ()
  } else {
    "t.second"(%arg1) : (i32) -> ()
  }
  return %0 : i32
}
// -----
func.func @f(%a: i1, %b: i1) {
  scf.if %a {
    scf.if %b {
      "t.both"() : () -> ()
    }
  }
  return
}
// expect:
func.func @f(%arg0: i1, %arg1: i1) {
  %0 = arith.andi %arg0, %arg1 : i1
  scf.if %0 {
    "t.both"() : () -> ()
  }
  return
}
// -----
// differs from MLIR: it merges the ifs, and so branches on poison when the amount is too large.
func.func @f(%fits: i1, %x: i8, %amount: i8) {
  %shifted = arith.shrui %x, %amount : i8
  %bit = arith.trunci %shifted : i8 to i1
  scf.if %fits {
    scf.if %bit {
      "t.set"() : () -> ()
    }
  }
  return
}
// expect:
func.func @f(%arg0: i1, %arg1: i8, %arg2: i8) {
  %0 = arith.shrui %arg1, %arg2 : i8
  %1 = arith.trunci %0 : i8 to i1
  scf.if %arg0 {
    scf.if %1 {
      "t.set"() : () -> ()
    }
  }
  return
}
// -----
// A loop that runs once, and one that carries unchanged, repeated and unused values.
func.func @f(%n: index, %x: i32) -> (i32, i32, i32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c1 to %c2 step %c2 {
    "t.once"(%i) : (index) -> ()
  }
  %r:4 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x, %b = %x, %c = %x, %d = %x) -> (i32, i32, i32, i32) {
    %next = arith.addi %b, %c : i32
    scf.yield %a, %next, %next, %b : i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}
// expect:
func.func @f(%arg0: index, %arg1: i32) -> (i32, i32, i32) {
  %c1 = arith.constant 1 : index
  "t.once"(%c1) : (index) -> ()
  %0 = scf.for %arg2 = %c1 to %arg0 step %c1 iter_args(%arg3 = %arg1) -> (i32) {
    %1 = arith.addi %arg3, %arg3 : i32
    scf.yield %1 : i32
  }
  return %arg1, %0, %0 : i32, i32, i32
}
// -----
// differs from MLIR: its count overflows, so it erases this loop of 200 iterations.
func.func @f() {
  %lower = arith.constant -100 : i8
  %upper = arith.constant 100 : i8
  %one = arith.constant 1 : i8
  scf.for %i = %lower to %upper step %one : i8 {
    "t.use"(%i) : (i8) -> ()
  }
  return
}
// expect:
func.func @f() {
  %c-100_i8 = arith.constant -100 : i8
  %c100_i8 = arith.constant 100 : i8
  %c1_i8 = arith.constant 1 : i8
  scf.for %arg0 = %c-100_i8 to %c100_i8 step %c1_i8  : i8 {
    "t.use"(%arg0) : (i8) -> ()
  }
  return
}
// -----
// differs from MLIR: it gives the second copy the value of the else branch.
func.func @f(%start: i32, %limit: i32) -> i32 {
  %r:3 = scf.while (%at = %start) : (i32) -> (i32, i32, i32) {
    %more = arith.cmpi ult, %at, %limit : i32
    %square = scf.if %more -> i32 {
      %product = arith.muli %at, %at : i32
      scf.yield %product : i32
    } else {
      scf.yield %limit : i32
    }
    scf.condition(%more) %at, %square, %square : i32, i32, i32
  } do {
  ^bb0(%old: i32, %first: i32, %second: i32):
    scf.yield %second : i32
  }
  return %r#0 : i32
}
// expect:
func.func @f(%arg0: i32, %arg1: i32) -> i32 {
  %0 = scf.while (%arg2 = %arg0) : (i32) -> i32 {
    %1 = arith.cmpi ult, %arg2, %arg1 : i32
    scf.condition(%1) %arg2 : i32
  } do {
  ^bb0(%arg2: i32):
    %1 = arith.muli %arg2, %arg2 : i32
    scf.yield %1 : i32
  }
  return %0 : i32
}
// -----
// The body knows that the comparison held, and the arguments keep their order.
func.func @f(%x: i32, %y: f32, %limit: i32) -> f32 {
  %r:2 = scf.while (%a = %x, %b = %y) : (i32, f32) -> (f32, i32) {
    %more = arith.cmpi slt, %a, %limit : i32
    scf.condition(%more) %b, %a : f32, i32
  } do {
  ^bb0(%b: f32, %a: i32):
    %done = arith.cmpi sge, %a, %limit : i32
    %next:2 = "t.step"(%done, %a, %b) : (i1, i32, f32) -> (i32, f32)
    scf.yield %next#0, %next#1 : i32, f32
  }
  return %r#0 : f32
}
// expect:
func.func @f(%arg0: i32, %arg1: f32, %arg2: i32) -> f32 {
  %false = arith.constant false
  %0:2 = scf.while (%arg3 = %arg0, %arg4 = %arg1) : (i32, f32) -> (i32, f32) {
    %1 = arith.cmpi slt, %arg3, %arg2 : i32
    scf.condition(%1) %arg3, %arg4 : i32, f32
  } do {
  ^bb0(%arg3: i32, %arg4: f32):
    %1:2 = "t.step"(%false, %arg3, %arg4) : (i1, i32, f32) -> (i32, f32)
    scf.yield %1#0, %1#1 : i32, f32
  }
  return %0#1 : f32
}
// -----
// Parallel loops lose dimensions of one iteration, and nests merge.
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%n, %c1) step (%c1, %c1) {
    scf.parallel (%k) = (%c1) to (%n) step (%c1) {
      "t.use"(%i, %j, %k) : (index, index, index) -> ()
    }
  }
  scf.forall (%i, %j) in (%c1, %n) {
    "t.use"(%i, %j) : (index, index) -> ()
  }
  return
}
// expect:
func.func @f(%arg0: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%arg1, %arg2) = (%c0, %c1) to (%arg0, %arg0) step (%c1, %c1) {
    "t.use"(%arg1, %c0, %arg2) : (index, index, index) -> ()
    scf.reduce 
  }
  scf.forall (%arg1) in (%arg0) {
    "t.use"(%c0, %arg1) : (index, index) -> ()
  }
  return
}
// -----
func.func @f(%c: i1, %x: i32) -> i32 {
  %key = arith.constant 6 : index
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^early, ^late
  ^early:
    scf.yield %x : i32
  ^late:
    %chosen = scf.index_switch %key -> i32
    case 6 {
      %made = "t.make"() : () -> i32
      scf.yield %made : i32
    }
    default {
      scf.yield %x : i32
    }
    scf.yield %chosen : i32
  }
  return %r : i32
}
// expect:
func.func @f(%arg0: i1, %arg1: i32) -> i32 {
  cf.cond_br %arg0, ^bb2(%arg1 : i32), ^bb1
^bb1:  // pred: ^bb0
  %0 = "t.make"() : () -> i32
  cf.br ^bb2(%0 : i32)
^bb2(%1: i32):  // 2 preds: ^bb0, ^bb1
  return %1 : i32
}

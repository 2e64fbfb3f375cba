// irkit-opt:

func.func @f() {
  // expected-error @below {{'scf.yield' op expects parent op to be one of 'scf.execute_region, scf.for, scf.if, scf.index_switch, scf.while'}}
  scf.yield
  return
}

// -----

func.func @f() {
  // expected-error @below {{'scf.reduce' op expects parent op 'scf.parallel'}}
  scf.reduce
  return
}

// -----

func.func @f() {
  // expected-error @below {{'scf.parallel' op needs at least one tuple element for lowerBound, upperBound and step}}
  scf.parallel () = () to () step () { }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{custom op 'scf.parallel' expected 1 operands}}
  scf.parallel (%a) = (%n, %n) to (%n) step (%n) { }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{'scf.parallel' op constant step operand must be positive}}
  %z = arith.constant 0 : index scf.parallel (%a) = (%n) to (%n) step (%z) { }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{'scf.parallel' op expects body to terminate with 'scf.reduce'}}
  // expected-note @below {{terminator here}}
  scf.parallel (%a) = (%n) to (%n) step (%n) { scf.yield }
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{custom op 'scf.parallel' number of operands and types do not match: got 1 operands and 0 types}}
  scf.parallel (%a) = (%n) to (%n) step (%n) init (%i) { }
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{'scf.parallel' op expects number of results: 1 to be the same as number of reductions: 0}}
  %0 = scf.parallel (%a) = (%n) to (%n) step (%n) init (%i) -> i32 { }
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{'scf.reduce' op region #0 ('reductions') failed to verify constraint: region with 1 blocks}}
  %0 = scf.parallel (%a) = (%n) to (%n) step (%n) init (%i) -> i32 { scf.reduce(%i : i32) {} }
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{empty block: expect at least a terminator}}
  %0 = scf.parallel (%a) = (%n) to (%n) step (%n) init (%i) -> i32 { scf.reduce(%i : i32) { ^a: } }
  return
}

// -----

func.func @f(%i: i32, %x: f32, %n: index) {
  // expected-error @below {{'scf.reduce.return' op must have type 'i32' (the type of the reduction inputs)}}
  %0 = scf.parallel (%a) = (%n) to (%n) step (%n) init (%i) -> i32 { scf.reduce(%i : i32) { ^a(%p: i32, %q: i32): scf.reduce.return %x : f32 } }
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{'scf.reduce' op reduction bodies must be terminated with an 'scf.reduce.return' op}}
  %0 = scf.parallel (%a) = (%n) to (%n) step (%n) init (%i) -> i32 { scf.reduce(%i : i32) { ^a(%p: i32, %q: i32): "t.y"() : () -> () } }
  return
}

// -----

func.func @f(%i: i32, %x: f32, %n: index) {
  // expected-error @below {{'scf.reduce' op expects type of 0-th reduction operand: 'f32' to be the same as the 0-th result type: 'i32'}}
  %0 = scf.parallel (%a) = (%n) to (%n) step (%n) init (%i) -> i32 { scf.reduce(%x : f32) { ^a(%p: f32, %q: f32): scf.reduce.return %x : f32 } }
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected 1 upper bound values, got 2}}
  scf.forall (%a) in (1, 2) { }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{'scf.forall' op attribute 'mapping' failed to satisfy constraint: Device Mapping array attribute}}
  scf.forall (%a) = (%n) to (%n) step (-1) { } {mapping = [1]}
  return
}

// -----

func.func @f() {
  // expected-error @below {{'scf.forall.in_parallel' op expected only ParallelCombiningOpInterface ops}}
  scf.forall (%a) in (4) { scf.forall.in_parallel { %0 = arith.constant 1 } }
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'scf.forall' op operand #0 must be variadic of ranked tensor of any type values, but got 'i32'}}
  %0 = scf.forall (%a) in (4) shared_outs(%s = %i) -> i32 { }
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected '{' to begin a region}}
  %0 = scf.forall (%a) in (4) -> tensor<4xi32> { }
  return
}

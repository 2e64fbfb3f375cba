// irkit-opt:

func.func @f(%c: i1) {
  // expected-error @below {{integer literal not valid for specified type}}
  cf.assert %c, 1
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{branch has 1 operands for successor #0, but target block has 0}}
  cf.br ^a(%i : i32)
^a:
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{type mismatch for bb argument #0 of successor #0}}
  cf.br ^a(%i : i32)
^a(%z: i1):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{expects number of branch weights to match number of successors: 1 vs 2}}
  cf.cond_br %c weights([1]), ^a, ^a
^a:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{branch weights cannot all be zero}}
  cf.cond_br %c weights([0, 0]), ^a, ^a
^a:
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{custom op 'cf.switch' expected 'default'}}
  cf.switch %i : i32, [1: ^a]
^a:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{'cf.cond_br' op operand count (1) does not match with the total size (0) specified in attribute 'operandSegmentSizes'}}
  "cf.cond_br"(%c)[^a, ^a] {operandSegmentSizes = array<i32: 1, 0>} : (i1) -> ()
^a:
  return
}

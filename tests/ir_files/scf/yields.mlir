// irkit-opt:
func.func @bare_yield(%i: index, %a: i32) {
  // expected-error@+1 {{region branch point has 0 operands, but region successor needs 1 inputs}}
  %r = scf.for %k = %i to %i step %i iter_args(%x = %a) -> i32 {
    // expected-note@+1 {{region branch point}}
    scf.yield
  }
  return
}

// irkit-opt: --canonicalize=region-simplify=aggressive
// Blocks that differ in one value are shared.
func.func @f(%c: i1, %x: i32, %y: i32, %z: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %a = arith.muli %x, %z : i32
  cf.br ^join(%a : i32)
^right:
  %b = arith.muli %y, %z : i32
  cf.br ^join(%b : i32)
^join(%r: i32):
  return %r : i32
}
// expect:
func.func @f(%arg0: i1, %arg1: i32, %arg2: i32, %arg3: i32) -> i32 {
  %0 = arith.select %arg0, %arg1, %arg2 : i32
  %1 = arith.muli %0, %arg3 : i32
  return %1 : i32
}

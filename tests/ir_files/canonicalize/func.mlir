// irkit-opt: --canonicalize
func.func private @g(i64) -> i64
func.func @f(%x: i64) -> i64 {
  %callee = func.constant @g : (i64) -> i64
  %there = builtin.unrealized_conversion_cast %x : i64 to index
  %back = builtin.unrealized_conversion_cast %there : index to i64
  %r = call_indirect %callee(%back) : (i64) -> i64
  return %r : i64
}
// expect:
func.func private @g(i64) -> i64
func.func @f(%arg0: i64) -> i64 {
  %0 = call @g(%arg0) : (i64) -> i64
  return %0 : i64
}

// irkit-opt: --symbol-dce
// Symbols that only dead ones refer to are dead, in nested tables too.
memref.global "private" @kept : memref<i32>
memref.global "private" @lost : memref<i32>
func.func private @cycle() {
  %m = memref.get_global @lost : memref<i32>
  call @cycle() : () -> ()
  return
}
module @inner attributes {sym_visibility = "private"} {
  func.func nested @named()
  func.func nested @unnamed()
}
func.func @f() attributes {t.hook = @inner::@named} {
  %m = memref.get_global @kept : memref<i32>
  return
}
// expect:
memref.global "private" @kept : memref<i32>
module @inner attributes {sym_visibility = "private"} {
  func.func nested @named()
}
func.func @f() attributes {t.hook = @inner::@named} {
  %0 = memref.get_global @kept : memref<i32>
  return
}

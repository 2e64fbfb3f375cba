// irkit-opt: --canonicalize --mlir-print-local-scope
// Applies and constants go into the maps that use them.
func.func @f(%n: index, %m: memref<64xf32>, %x: f32) {
  %c2 = arith.constant 2 : index
  %any = memref.cast %m : memref<64xf32> to memref<?xf32>
  %end = affine.apply affine_map<(d0) -> (d0 - 1)>(%n)
  affine.for %i = %c2 to %end {
    %k = affine.apply affine_map<(d0, d1, d2) -> (d0 + d1 + d2)>(%n, %i, %i)
    affine.store %x, %any[%k * 2 + %c2] : memref<?xf32>
  }
  return
}
// expect:
func.func @f(%arg0: index, %arg1: memref<64xf32>, %arg2: f32) {
  affine.for %arg3 = 2 to affine_map<()[s0] -> (s0 - 1)>()[%arg0] {
    affine.store %arg2, %arg1[%arg3 * 4 + symbol(%arg0) * 2 + 2] : memref<64xf32>
  }
  return
}
// -----
// Constants fold, and a division by zero is poison.
func.func @f() -> (index, index, index) {
  %x = arith.constant -7 : index
  %z = arith.constant 0 : index
  %a = affine.apply affine_map<(d0) -> (d0 mod 4 + (d0 floordiv 4) * 10)>(%x)
  %b = affine.apply affine_map<(d0)[s0] -> (d0 ceildiv s0)>(%x)[%z]
  %c = affine.max affine_map<(d0) -> (d0, -9)>(%x)
  return %a, %b, %c : index, index, index
}
// expect:
func.func @f() -> (index, index, index) {
  %c-19 = arith.constant -19 : index
  %0 = ub.poison : index
  %c-7 = arith.constant -7 : index
  return %c-19, %0, %c-7 : index, index, index
}
// -----
// Minima merge, lose repeats, and are sorted.
func.func @f(%a: index, %b: index) -> index {
  %x = affine.min affine_map<(d0) -> (d0 + 4, 8)>(%a)
  %r = affine.min affine_map<(d0, d1) -> (d0, d1, 8)>(%x, %b)
  return %r : index
}
// expect:
func.func @f(%arg0: index, %arg1: index) -> index {
  %0 = affine.min affine_map<()[s0, s1] -> (8, s1, s0 + 4)>()[%arg0, %arg1]
  return %0 : index
}
// -----
// The ranges of counters decide divisions and bounds.
func.func @f() {
  affine.for %i = 0 to 64 step 8 {
    affine.for %j = 0 to min affine_map<(d0) -> (8, 64 - d0)>(%i) {
      %q = affine.apply affine_map<(d0, d1) -> ((d0 + d1) floordiv 8)>(%i, %j)
      %r = affine.apply affine_map<(d0) -> (d0 mod 8)>(%j)
      "use.it"(%q, %r) : (index, index) -> ()
    }
  }
  return
}
// expect:
func.func @f() {
  affine.for %arg0 = 0 to 64 step 8 {
    affine.for %arg1 = 0 to 8 {
      %0 = affine.apply affine_map<(d0) -> (d0 floordiv 8)>(%arg0)
      "use.it"(%0, %arg1) : (index, index) -> ()
    }
  }
  return
}
// -----
// differs from MLIR: it takes the remainders to be 1 or 2, and folds the quotient to 1
func.func @f() {
  affine.for %i = 1 to 4 step 2 {
    %r = affine.apply affine_map<(d0) -> ((d0 mod 3) ceildiv 3)>(%i)
    "use.it"(%r) : (index) -> ()
  }
  return
}
// expect:
func.func @f() {
  affine.for %arg0 = 1 to 4 step 2 {
    %0 = affine.apply affine_map<(d0) -> ((d0 mod 3) ceildiv 3)>(%arg0)
    "use.it"(%0) : (index) -> ()
  }
  return
}
// -----
// Empty loops go, unless the result depends on the number of trips.
func.func @f(%a: index, %b: index) -> (index, index, index) {
  %x = affine.for %i = 0 to 3 iter_args(%p = %a) -> (index) {
    affine.yield %b : index
  }
  %y = affine.for %i = 0 to %a iter_args(%p = %a) -> (index) {
    affine.yield %b : index
  }
  %z:2 = affine.for %i = 0 to 2 iter_args(%p = %a, %q = %b) -> (index, index) {
    affine.yield %q, %p : index, index
  }
  return %x, %y, %z#0 : index, index, index
}
// expect:
func.func @f(%arg0: index, %arg1: index) -> (index, index, index) {
  %0 = affine.for %arg2 = 0 to %arg0 iter_args(%arg3 = %arg0) -> (index) {
    affine.yield %arg1 : index
  }
  %1:2 = affine.for %arg2 = 0 to 2 iter_args(%arg3 = %arg0, %arg4 = %arg1) -> (index, index) {
    affine.yield %arg4, %arg3 : index, index
  }
  return %arg1, %0, %1#0 : index, index, index
}
// -----
// Known conditions and empty branches.
func.func @f(%a: index, %b: index) {
  %c0 = arith.constant 0 : index
  affine.if affine_set<(d0) : (d0 == 0)>(%c0) {
    "use.it"(%a) : (index) -> ()
  }
  affine.if affine_set<() : (1 == 0)>() {
    "use.it"(%a) : (index) -> ()
  }
  affine.if affine_set<(d0, d1) : (d1 >= 0)>(%a, %b) {
    "use.it"(%b) : (index) -> ()
  } else {
  }
  return
}
// expect:
func.func @f(%arg0: index, %arg1: index) {
  "use.it"(%arg0) : (index) -> ()
  affine.if affine_set<()[s0] : (s0 >= 0)>()[%arg1] {
    "use.it"(%arg1) : (index) -> ()
  }
  return
}
// -----
// A load from a constant table.
memref.global constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
func.func @f() -> i32 {
  %t = memref.get_global @table : memref<2x2xi32>
  %r = affine.load %t[1, 0] : memref<2x2xi32>
  return %r : i32
}
// expect:
memref.global constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
func.func @f() -> i32 {
  %c3_i32 = arith.constant 3 : i32
  return %c3_i32 : i32
}
// -----
// Coordinates of constants.
func.func @f() -> (index, index) {
  %x = arith.constant -11 : index
  %four = arith.constant 4 : index
  %c:2 = affine.delinearize_index %x into (%four) : index, index
  %r = affine.linearize_index [%c#1, %c#0] by (5) : index
  return %c#0, %r : index, index
}
// expect:
func.func @f() -> (index, index) {
  %c-3 = arith.constant -3 : index
  %c2 = arith.constant 2 : index
  return %c-3, %c2 : index, index
}
// -----
// Axes that are split and joined again are merged.
func.func @f(%a: index, %b: index) -> (index, index) {
  %c:4 = affine.delinearize_index %a into (2, 3, %b, 5) : index, index, index, index
  %r = affine.linearize_index [%b, %c#1, %c#2] by (7, 3, %b) : index
  return %r, %c#1 : index, index
}
// expect:
func.func @f(%arg0: index, %arg1: index) -> (index, index) {
  %0 = affine.apply affine_map<()[s0] -> (s0 * 3)>()[%arg1]
  %1:3 = affine.delinearize_index %arg0 into (2, %0, 5) : index, index, index
  %2:2 = affine.delinearize_index %1#1 into (3, %arg1) : index, index
  %3 = affine.linearize_index [%arg1, %1#1] by (7, %0) : index
  return %3, %2#0 : index, index
}
// -----
// Axes that are joined and split again stay apart.
func.func @f(%a: index, %b: index) -> (index, index, index, index) {
  %x = affine.linearize_index disjoint [%a, %b, %a] by (4, 6, 8) : index
  %c:4 = affine.delinearize_index %x into (4, 2, 3, 8) : index, index, index, index
  return %c#0, %c#1, %c#2, %c#3 : index, index, index, index
}
// expect:
func.func @f(%arg0: index, %arg1: index) -> (index, index, index, index) {
  %0:2 = affine.delinearize_index %arg1 into (2, 3) : index, index
  return %arg0, %0#0, %0#1, %arg0 : index, index, index, index
}
// -----
// Axes of size 1, and a leading 0.
func.func @f(%a: index, %b: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c:3 = affine.delinearize_index %a into (4, 1, 8) : index, index, index
  %r = affine.linearize_index [%c0, %c#2, %c#1, %b] by (2, 8, 1, 3) : index
  return %r, %c#0 : index, index
}
// expect:
func.func @f(%arg0: index, %arg1: index) -> (index, index) {
  %0:2 = affine.delinearize_index %arg0 into (4, 8) : index, index
  %1 = affine.linearize_index [%0#1, %arg1] by (8, 3) : index
  return %1, %0#0 : index, index
}
// -----
// A map that undoes a split.
func.func @f(%a: index, %b: index) -> index {
  %c:2 = affine.delinearize_index %a into (8) : index, index
  %r = affine.apply affine_map<(d0, d1, d2) -> (d0 * 8 + d2 + d1)>(%c#0, %c#1, %b)
  return %r : index
}
// expect:
func.func @f(%arg0: index, %arg1: index) -> index {
  %0 = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%arg1, %arg0]
  return %0 : index
}

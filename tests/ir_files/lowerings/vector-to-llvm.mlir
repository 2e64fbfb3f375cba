// irkit-opt: --convert-vector-to-llvm=force-32bit-vector-indices

func.func @f(%x: f32) -> vector<2x3xf32> {
  %r = vector.broadcast %x : f32 to vector<2x3xf32>
  return %r : vector<2x3xf32>
}
// expect:
func.func @f(%arg0: f32) -> vector<2x3xf32> {
  %0 = llvm.mlir.poison : !llvm.array<2 x vector<3xf32>>
  %1 = llvm.mlir.poison : vector<3xf32>
  %2 = llvm.mlir.constant(0 : i32) : i32
  %3 = llvm.insertelement %arg0, %1[%2 : i32] : vector<3xf32>
  %4 = llvm.shufflevector %3, %3 [0, 0, 0] : vector<3xf32>
  %5 = llvm.insertvalue %4, %0[0] : !llvm.array<2 x vector<3xf32>>
  %6 = llvm.insertvalue %4, %5[1] : !llvm.array<2 x vector<3xf32>>
  %7 = builtin.unrealized_conversion_cast %6 : !llvm.array<2 x vector<3xf32>> to vector<2x3xf32>
  return %7 : vector<2x3xf32>
}

// -----

// differs from MLIR: it fills only the first lane.
func.func @f(%x: f32) -> vector<[1]xf32> {
  %r = vector.broadcast %x : f32 to vector<[1]xf32>
  return %r : vector<[1]xf32>
}
// expect:
func.func @f(%arg0: f32) -> vector<[1]xf32> {
  %0 = llvm.mlir.poison : vector<[1]xf32>
  %1 = llvm.mlir.constant(0 : i32) : i32
  %2 = llvm.insertelement %arg0, %0[%1 : i32] : vector<[1]xf32>
  %3 = llvm.shufflevector %2, %0 [0] : vector<[1]xf32>
  return %3 : vector<[1]xf32>
}

// -----

// differs from MLIR: it fills two rows, however many there are.
func.func @f(%v: vector<4xf32>) -> vector<[2]x4xf32> {
  %r = vector.broadcast %v : vector<4xf32> to vector<[2]x4xf32>
  return %r : vector<[2]x4xf32>
}
// expect:
func.func @f(%arg0: vector<4xf32>) -> vector<[2]x4xf32> {
  %0 = vector.broadcast %arg0 : vector<4xf32> to vector<[2]x4xf32>
  return %0 : vector<[2]x4xf32>
}

// -----

func.func @f(%v: vector<2x3xf32>, %i: index) -> vector<2x3xf32> {
  %x = vector.extract %v[0, %i] : f32 from vector<2x3xf32>
  %r = vector.insert %x, %v[1, 2] : f32 into vector<2x3xf32>
  return %r : vector<2x3xf32>
}
// expect:
func.func @f(%arg0: vector<2x3xf32>, %arg1: index) -> vector<2x3xf32> {
  %0 = builtin.unrealized_conversion_cast %arg1 : index to i64
  %1 = builtin.unrealized_conversion_cast %arg0 : vector<2x3xf32> to !llvm.array<2 x vector<3xf32>>
  %2 = llvm.extractvalue %1[0] : !llvm.array<2 x vector<3xf32>>
  %3 = llvm.extractelement %2[%0 : i64] : vector<3xf32>
  %4 = llvm.extractvalue %1[1] : !llvm.array<2 x vector<3xf32>>
  %5 = llvm.mlir.constant(2 : i64) : i64
  %6 = llvm.insertelement %3, %4[%5 : i64] : vector<3xf32>
  %7 = llvm.insertvalue %6, %1[1] : !llvm.array<2 x vector<3xf32>>
  %8 = builtin.unrealized_conversion_cast %7 : !llvm.array<2 x vector<3xf32>> to vector<2x3xf32>
  return %8 : vector<2x3xf32>
}

// -----

// differs from MLIR: it leaves a cast from vector<1xf32> to f32 that nothing can remove.
func.func @f(%v: vector<2x1xf32>) -> f32 {
  %r = vector.extract %v[1] : f32 from vector<2x1xf32>
  return %r : f32
}
// expect:
func.func @f(%arg0: vector<2x1xf32>) -> f32 {
  %0 = builtin.unrealized_conversion_cast %arg0 : vector<2x1xf32> to !llvm.array<2 x vector<1xf32>>
  %1 = llvm.extractvalue %0[1] : !llvm.array<2 x vector<1xf32>>
  %2 = llvm.mlir.constant(0 : i64) : i64
  %3 = llvm.extractelement %1[%2 : i64] : vector<1xf32>
  return %3 : f32
}

// -----

func.func @f(%a: vector<1xf32>, %b: vector<3xf32>) -> vector<2xf32> {
  %r = vector.shuffle %a, %b [3, 0] : vector<1xf32>, vector<3xf32>
  return %r : vector<2xf32>
}
// expect:
func.func @f(%arg0: vector<1xf32>, %arg1: vector<3xf32>) -> vector<2xf32> {
  %0 = llvm.mlir.poison : vector<2xf32>
  %1 = llvm.mlir.constant(2 : index) : i64
  %2 = llvm.extractelement %arg1[%1 : i64] : vector<3xf32>
  %3 = llvm.mlir.constant(0 : index) : i64
  %4 = llvm.insertelement %2, %0[%3 : i64] : vector<2xf32>
  %5 = llvm.mlir.constant(0 : index) : i64
  %6 = llvm.extractelement %arg0[%5 : i64] : vector<1xf32>
  %7 = llvm.mlir.constant(1 : index) : i64
  %8 = llvm.insertelement %6, %4[%7 : i64] : vector<2xf32>
  return %8 : vector<2xf32>
}

// -----

// differs from MLIR: it extracts row -1.
func.func @f(%a: vector<1x4xf32>, %b: vector<2x4xf32>) -> vector<2x4xf32> {
  %r = vector.shuffle %a, %b [2, -1] : vector<1x4xf32>, vector<2x4xf32>
  return %r : vector<2x4xf32>
}
// expect:
func.func @f(%arg0: vector<1x4xf32>, %arg1: vector<2x4xf32>) -> vector<2x4xf32> {
  %0 = builtin.unrealized_conversion_cast %arg1 : vector<2x4xf32> to !llvm.array<2 x vector<4xf32>>
  %1 = llvm.mlir.poison : !llvm.array<2 x vector<4xf32>>
  %2 = llvm.extractvalue %0[1] : !llvm.array<2 x vector<4xf32>>
  %3 = llvm.insertvalue %2, %1[0] : !llvm.array<2 x vector<4xf32>>
  %4 = builtin.unrealized_conversion_cast %3 : !llvm.array<2 x vector<4xf32>> to vector<2x4xf32>
  return %4 : vector<2x4xf32>
}

// -----

func.func @f(%v: vector<2x2xf32>) -> vector<4xf32> {
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r : vector<4xf32>
}
// expect:
func.func @f(%arg0: vector<2x2xf32>) -> vector<4xf32> {
  %0 = builtin.unrealized_conversion_cast %arg0 : vector<2x2xf32> to !llvm.array<2 x vector<2xf32>>
  %1 = ub.poison : vector<4xf32>
  %2 = llvm.extractvalue %0[0] : !llvm.array<2 x vector<2xf32>>
  %3 = llvm.shufflevector %2, %2 [0, 1, 0, 0] : vector<2xf32>
  %4 = llvm.shufflevector %3, %1 [0, 1, 6, 7] : vector<4xf32>
  %5 = llvm.extractvalue %0[1] : !llvm.array<2 x vector<2xf32>>
  %6 = llvm.shufflevector %5, %5 [0, 1, 0, 0] : vector<2xf32>
  %7 = llvm.shufflevector %6, %4 [4, 5, 0, 1] : vector<4xf32>
  return %7 : vector<4xf32>
}

// -----

func.func @f(%v: vector<[4]xf32>) -> vector<2x[2]xf32> {
  %r = vector.shape_cast %v : vector<[4]xf32> to vector<2x[2]xf32>
  return %r : vector<2x[2]xf32>
}
// expect:
func.func @f(%arg0: vector<[4]xf32>) -> vector<2x[2]xf32> {
  %0 = ub.poison : vector<2x[2]xf32>
  %1 = builtin.unrealized_conversion_cast %0 : vector<2x[2]xf32> to !llvm.array<2 x vector<[2]xf32>>
  %2 = llvm.intr.vector.extract %arg0[0] : vector<[2]xf32> from vector<[4]xf32>
  %3 = llvm.insertvalue %2, %1[0] : !llvm.array<2 x vector<[2]xf32>>
  %4 = llvm.intr.vector.extract %arg0[2] : vector<[2]xf32> from vector<[4]xf32>
  %5 = llvm.insertvalue %4, %3[1] : !llvm.array<2 x vector<[2]xf32>>
  %6 = builtin.unrealized_conversion_cast %5 : !llvm.array<2 x vector<[2]xf32>> to vector<2x[2]xf32>
  return %6 : vector<2x[2]xf32>
}

// -----

func.func @f(%v: vector<[4]xf32>) -> vector<[4]xf32> {
  %a, %b = vector.deinterleave %v : vector<[4]xf32> -> vector<[2]xf32>
  %r = vector.interleave %b, %a : vector<[2]xf32> -> vector<[4]xf32>
  return %r : vector<[4]xf32>
}
// expect:
func.func @f(%arg0: vector<[4]xf32>) -> vector<[4]xf32> {
  %0 = "llvm.intr.vector.deinterleave2"(%arg0) : (vector<[4]xf32>) -> !llvm.struct<(vector<[2]xf32>, vector<[2]xf32>)>
  %1 = llvm.extractvalue %0[0] : !llvm.struct<(vector<[2]xf32>, vector<[2]xf32>)>
  %2 = llvm.extractvalue %0[1] : !llvm.struct<(vector<[2]xf32>, vector<[2]xf32>)>
  %3 = "llvm.intr.vector.interleave2"(%2, %1) : (vector<[2]xf32>, vector<[2]xf32>) -> vector<[4]xf32>
  return %3 : vector<[4]xf32>
}

// -----

func.func @f(%n: index) -> vector<[4]xi1> {
  %r = vector.create_mask %n : vector<[4]xi1>
  return %r : vector<[4]xi1>
}
// expect:
func.func @f(%arg0: index) -> vector<[4]xi1> {
  %0 = llvm.intr.stepvector : vector<[4]xi32>
  %1 = arith.index_cast %arg0 : index to i32
  %2 = llvm.mlir.poison : vector<[4]xi32>
  %3 = llvm.mlir.constant(0 : i32) : i32
  %4 = llvm.insertelement %1, %2[%3 : i32] : vector<[4]xi32>
  %5 = llvm.shufflevector %4, %2 [0, 0, 0, 0] : vector<[4]xi32>
  %6 = arith.cmpi slt, %0, %5 : vector<[4]xi32>
  return %6 : vector<[4]xi1>
}

// -----

func.func @f(%m: memref<?xf32>, %i: index, %pad: f32) -> vector<4xf32> {
  %r = vector.transfer_read %m[%i], %pad : memref<?xf32>, vector<4xf32>
  return %r : vector<4xf32>
}
// expect:
func.func @f(%arg0: memref<?xf32>, %arg1: index, %arg2: f32) -> vector<4xf32> {
  %0 = builtin.unrealized_conversion_cast %arg1 : index to i64
  %1 = builtin.unrealized_conversion_cast %arg0 : memref<?xf32> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %cst = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?xf32>
  %2 = arith.subi %dim, %arg1 : index
  %3 = arith.index_cast %2 : index to i32
  %4 = llvm.mlir.poison : vector<4xi32>
  %5 = llvm.mlir.constant(0 : i32) : i32
  %6 = llvm.insertelement %3, %4[%5 : i32] : vector<4xi32>
  %7 = llvm.shufflevector %6, %4 [0, 0, 0, 0] : vector<4xi32>
  %8 = arith.cmpi sgt, %7, %cst : vector<4xi32>
  %9 = llvm.mlir.poison : vector<4xf32>
  %10 = llvm.mlir.constant(0 : i32) : i32
  %11 = llvm.insertelement %arg2, %9[%10 : i32] : vector<4xf32>
  %12 = llvm.shufflevector %11, %9 [0, 0, 0, 0] : vector<4xf32>
  %13 = llvm.extractvalue %1[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %14 = llvm.getelementptr %13[%0] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %15 = llvm.intr.masked.load %14, %8, %12 {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  return %15 : vector<4xf32>
}

// -----

// differs from MLIR: it masks by the room in the last dimension, not in the one written along.
func.func @f(%m: memref<3x9xf32>, %i: index, %j: index, %v: vector<2xf32>) {
  vector.transfer_write %v, %m[%i, %j] {permutation_map = affine_map<(i, j) -> (i)>}
      : vector<2xf32>, memref<3x9xf32>
  return
}
// expect:
#map = affine_map<(d0, d1) -> (d0)>
func.func @f(%arg0: memref<3x9xf32>, %arg1: index, %arg2: index, %arg3: vector<2xf32>) {
  %cst = arith.constant dense<[0, 1]> : vector<2xi32>
  %c3 = arith.constant 3 : index
  %0 = arith.subi %c3, %arg1 : index
  %1 = arith.index_cast %0 : index to i32
  %2 = llvm.mlir.poison : vector<2xi32>
  %3 = llvm.mlir.constant(0 : i32) : i32
  %4 = llvm.insertelement %1, %2[%3 : i32] : vector<2xi32>
  %5 = llvm.shufflevector %4, %2 [0, 0] : vector<2xi32>
  %6 = arith.cmpi sgt, %5, %cst : vector<2xi32>
  vector.transfer_write %arg3, %arg0[%arg1, %arg2], %6 {in_bounds = [true], permutation_map = #map} : vector<2xf32>, memref<3x9xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index, %on: vector<4xi1>, %v: vector<4xf32>) {
  %e = vector.expandload %m[%i], %on, %v {alignment = 8}
      : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%i], %on, %e : memref<?xf32>, vector<4xi1>, vector<4xf32>
  return
}
// expect:
func.func @f(%arg0: memref<?xf32>, %arg1: index, %arg2: vector<4xi1>, %arg3: vector<4xf32>) {
  %0 = builtin.unrealized_conversion_cast %arg1 : index to i64
  %1 = builtin.unrealized_conversion_cast %arg0 : memref<?xf32> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %2 = llvm.extractvalue %1[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %3 = llvm.getelementptr %2[%0] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %4 = "llvm.intr.masked.expandload"(%3, %arg2, %arg3) <{arg_attrs = [{llvm.align = 8 : i64}, {}, {}]}> : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  %5 = llvm.extractvalue %1[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %6 = llvm.getelementptr %5[%0] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  "llvm.intr.masked.compressstore"(%4, %6, %arg2) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
  return
}

// -----

func.func @f(%v: vector<4xi8>, %on: vector<4xi1>) -> i8 {
  %r = vector.mask %on { vector.reduction <maxsi>, %v : vector<4xi8> into i8 } : vector<4xi1> -> i8
  return %r : i8
}
// expect:
func.func @f(%arg0: vector<4xi8>, %arg1: vector<4xi1>) -> i8 {
  %0 = llvm.mlir.constant(-128 : i8) : i8
  %1 = llvm.mlir.constant(4 : i32) : i32
  %2 = "llvm.intr.vp.reduce.smax"(%0, %arg0, %arg1, %1) : (i8, vector<4xi8>, vector<4xi1>, i32) -> i8
  return %2 : i8
}

// -----

// differs from MLIR: it fills the lanes that are off with a number just below zero.
func.func @f(%v: vector<4xf32>, %on: vector<4xi1>) -> f32 {
  %r = vector.mask %on { vector.reduction <maximumf>, %v fastmath<ninf> : vector<4xf32> into f32 }
      : vector<4xi1> -> f32
  return %r : f32
}
// expect:
func.func @f(%arg0: vector<4xf32>, %arg1: vector<4xi1>) -> f32 {
  %0 = llvm.mlir.constant(dense<0xFF800000> : vector<4xf32>) : vector<4xf32>
  %1 = llvm.select %arg1, %arg0, %0 : vector<4xi1>, vector<4xf32>
  %2 = llvm.intr.vector.reduce.fmaximum(%1) : (vector<4xf32>) -> f32
  return %2 : f32
}

// -----

func.func @f(%a: ui8, %b: bf16, %c: f8E5M2) {
  vector.print %a : ui8 punctuation <comma>
  vector.print %b : bf16
  vector.print %c : f8E5M2
  vector.print str "ok"
  return
}
// expect:
llvm.func @printString(!llvm.ptr)
llvm.mlir.global private constant @vector_print_str(dense<[111, 107, 0]> : tensor<3xi8>) {addr_space = 0 : i32} : !llvm.array<3 x i8>
llvm.func @printApFloat(i32, i64)
llvm.func @printNewline()
llvm.func @printBF16(i16)
llvm.func @printComma()
llvm.func @printU64(i64)
func.func @f(%arg0: ui8, %arg1: bf16, %arg2: f8E5M2) {
  %0 = builtin.unrealized_conversion_cast %arg2 : f8E5M2 to i8
  %1 = builtin.unrealized_conversion_cast %arg0 : ui8 to i8
  %2 = arith.extui %1 : i8 to i64
  llvm.call @printU64(%2) : (i64) -> ()
  llvm.call @printComma() : () -> ()
  %3 = llvm.bitcast %arg1 : bf16 to i16
  llvm.call @printBF16(%3) : (i16) -> ()
  llvm.call @printNewline() : () -> ()
  %4 = llvm.mlir.constant(7 : i32) : i32
  %5 = llvm.zext %0 : i8 to i64
  llvm.call @printApFloat(%4, %5) : (i32, i64) -> ()
  llvm.call @printNewline() : () -> ()
  %6 = llvm.mlir.addressof @vector_print_str : !llvm.ptr
  %7 = llvm.getelementptr %6[0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<3 x i8>
  llvm.call @printString(%7) : (!llvm.ptr) -> ()
  return
}

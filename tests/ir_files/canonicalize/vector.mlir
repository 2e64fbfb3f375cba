// irkit-opt: --canonicalize
// An extract reads from where the element was put.
func.func @extracts(%x: i8, %row: vector<3xi8>, %grid: vector<2x3xi8>, %i: index) -> (i8, i8, i8, i8, i8) {
  %one = arith.constant 1 : index
  %a = vector.insert %x, %grid[0, 2] : i8 into vector<2x3xi8>
  %b = vector.insert %row, %a[%one] : vector<3xi8> into vector<2x3xi8>
  %t = vector.transpose %b, [1, 0] : vector<2x3xi8> to vector<3x2xi8>
  %0 = vector.extract %t[2, 0] : i8 from vector<3x2xi8>
  %1 = vector.extract %t[0, 1] : i8 from vector<3x2xi8>
  %flat = vector.shape_cast %grid : vector<2x3xi8> to vector<6xi8>
  %part = vector.extract_strided_slice %flat {offsets = [3], sizes = [2], strides = [1]} : vector<6xi8> to vector<2xi8>
  %2 = vector.extract %part[1] : i8 from vector<2xi8>
  %wide = vector.broadcast %row : vector<3xi8> to vector<5x3xi8>
  %3 = vector.extract %wide[4, %i] : i8 from vector<5x3xi8>
  %4 = vector.extract %row[-1] : i8 from vector<3xi8>
  return %0, %1, %2, %3, %4 : i8, i8, i8, i8, i8
}
// expect:
func.func @extracts(%arg0: i8, %arg1: vector<3xi8>, %arg2: vector<2x3xi8>, %arg3: index) -> (i8, i8, i8, i8, i8) {
  %0 = ub.poison : i8
  %1 = vector.extract %arg1[0] : i8 from vector<3xi8>
  %2 = vector.extract %arg2[1, 1] : i8 from vector<2x3xi8>
  %3 = vector.extract %arg1[%arg3] : i8 from vector<3xi8>
  return %arg0, %1, %2, %3, %0 : i8, i8, i8, i8, i8
}
// -----
func.func @constants() -> (vector<2xi8>, vector<3xi8>, vector<1xi16>) {
  %grid = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi8>
  %nine = arith.constant 9 : i8
  %changed = vector.insert %nine, %grid[1, 0] : i8 into vector<2x2xi8>
  %row = vector.extract %changed[1] : vector<2xi8> from vector<2x2xi8>
  %nines = vector.broadcast %nine : i8 to vector<2xi8>
  %mixed = vector.shuffle %row, %nines [1, 3, 1] : vector<2xi8>, vector<2xi8>
  %bits = vector.bitcast %nines : vector<2xi8> to vector<1xi16>
  return %row, %mixed, %bits : vector<2xi8>, vector<3xi8>, vector<1xi16>
}
// expect:
func.func @constants() -> (vector<2xi8>, vector<3xi8>, vector<1xi16>) {
  %cst = arith.constant dense<[9, 4]> : vector<2xi8>
  %cst_0 = arith.constant dense<[4, 9, 4]> : vector<3xi8>
  %cst_1 = arith.constant dense<2313> : vector<1xi16>
  return %cst, %cst_0, %cst_1 : vector<2xi8>, vector<3xi8>, vector<1xi16>
}
// -----
func.func @filled_by_inserts(%x: i8, %y: i8, %row: vector<2xi8>) -> vector<2x2xi8> {
  %empty = ub.poison : vector<2x2xi8>
  %a = vector.insert %row, %empty[1] : vector<2xi8> into vector<2x2xi8>
  %b = vector.insert %x, %a[0, 1] : i8 into vector<2x2xi8>
  %c = vector.insert %y, %b[0, 0] : i8 into vector<2x2xi8>
  return %c : vector<2x2xi8>
}
// expect:
func.func @filled_by_inserts(%arg0: i8, %arg1: i8, %arg2: vector<2xi8>) -> vector<2x2xi8> {
  %0:2 = vector.to_elements %arg2 : vector<2xi8>
  %1 = vector.from_elements %arg1, %arg0, %0#0, %0#1 : vector<2x2xi8>
  return %1 : vector<2x2xi8>
}
// -----
func.func @simpler_ops(%a: vector<2xi8>, %b: vector<2xi8>, %grid: vector<3x2xi8>) -> (vector<4xi8>, vector<1x2xi8>, vector<3x2xi8>) {
  %0 = vector.shuffle %a, %b [0, 2, 1, 3] : vector<2xi8>, vector<2xi8>
  %1 = vector.extract_strided_slice %grid {offsets = [2, 0], sizes = [1, 2], strides = [1, 1]} : vector<3x2xi8> to vector<1x2xi8>
  %2 = vector.insert_strided_slice %1, %grid {offsets = [2, 0], strides = [1, 1]} : vector<1x2xi8> into vector<3x2xi8>
  return %0, %1, %2 : vector<4xi8>, vector<1x2xi8>, vector<3x2xi8>
}
// expect:
func.func @simpler_ops(%arg0: vector<2xi8>, %arg1: vector<2xi8>, %arg2: vector<3x2xi8>) -> (vector<4xi8>, vector<1x2xi8>, vector<3x2xi8>) {
  %0 = vector.interleave %arg0, %arg1 : vector<2xi8> -> vector<4xi8>
  %1 = vector.extract %arg2[2] : vector<2xi8> from vector<3x2xi8>
  %2 = vector.shape_cast %1 : vector<2xi8> to vector<1x2xi8>
  %3 = vector.insert_strided_slice %2, %arg2 {offsets = [2, 0], strides = [1, 1]} : vector<1x2xi8> into vector<3x2xi8>
  return %0, %2, %3 : vector<4xi8>, vector<1x2xi8>, vector<3x2xi8>
}
// -----
// differs from MLIR: the bound of its sliced mask wraps at the least index
func.func @masks(%n: index) -> (vector<3x2xi1>, vector<3xi1>, vector<2xi1>, vector<[4]xi1>, vector<4xi1>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %known = vector.create_mask %c1, %c4 : vector<2x3xi1>
  %0 = vector.transpose %known, [1, 0] : vector<2x3xi1> to vector<3x2xi1>
  %open = vector.create_mask %c1, %n : vector<2x3xi1>
  %1 = vector.extract %open[0] : vector<3xi1> from vector<2x3xi1>
  %2 = vector.extract_strided_slice %1 {offsets = [1], sizes = [2], strides = [1]} : vector<3xi1> to vector<2xi1>
  %vscale = vector.vscale
  %all = arith.muli %vscale, %c4 : index
  %3 = vector.create_mask %all : vector<[4]xi1>
  %step = vector.step : vector<4xindex>
  %fours = vector.broadcast %c4 : index to vector<4xindex>
  %4 = arith.cmpi uge, %step, %fours : vector<4xindex>
  return %0, %1, %2, %3, %4 : vector<3x2xi1>, vector<3xi1>, vector<2xi1>, vector<[4]xi1>, vector<4xi1>
}
// expect:
func.func @masks(%arg0: index) -> (vector<3x2xi1>, vector<3xi1>, vector<2xi1>, vector<[4]xi1>, vector<4xi1>) {
  %cst = arith.constant dense<false> : vector<4xi1>
  %cst_0 = arith.constant dense<true> : vector<[4]xi1>
  %c1 = arith.constant 1 : index
  %0 = vector.constant_mask [3, 1] : vector<3x2xi1>
  %1 = vector.create_mask %arg0 : vector<3xi1>
  %2 = arith.maxsi %arg0, %c1 : index
  %3 = arith.subi %2, %c1 : index
  %4 = vector.create_mask %3 : vector<2xi1>
  return %0, %1, %4, %cst_0, %cst : vector<3x2xi1>, vector<3xi1>, vector<2xi1>, vector<[4]xi1>, vector<4xi1>
}
// -----
func.func @reductions(%one: vector<1xf32>, %v: vector<4xf32>, %x: f32) -> (f32, f32) {
  %on = vector.constant_mask [1] : vector<1xi1>
  %0 = vector.mask %on { vector.reduction <mul>, %one, %x : vector<1xf32> into f32 } : vector<1xi1> -> f32
  %zero = arith.constant 0.0 : f32
  %dot = vector.contract {iterator_types = ["reduction"], indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]} %v, %v, %zero : vector<4xf32>, vector<4xf32> into f32
  %1 = arith.addf %x, %dot fastmath<reassoc> : f32
  return %0, %1 : f32, f32
}
// expect:
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @reductions(%arg0: vector<1xf32>, %arg1: vector<4xf32>, %arg2: f32) -> (f32, f32) {
  %0 = vector.extract %arg0[0] : f32 from vector<1xf32>
  %1 = arith.mulf %0, %arg2 : f32
  %2 = vector.contract {indexing_maps = [#map, #map, #map1], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg1, %arg1, %arg2 : vector<4xf32>, vector<4xf32> into f32
  return %1, %2 : f32, f32
}
// -----
func.func @accesses(%m: memref<8xi8>, %i: index, %v: vector<4xi8>, %mask: vector<4xi1>) {
  %on = vector.constant_mask [4] : vector<4xi1>
  %off = vector.constant_mask [0] : vector<4xi1>
  %step = vector.step : vector<4xindex>
  %any = memref.cast %m : memref<8xi8> to memref<?xi8>
  %0 = vector.maskedload %any[%i], %on, %v : memref<?xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  %1 = vector.expandload %m[%i], %off, %0 : memref<8xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  %2 = vector.gather %m[%i] [%step], %mask, %1 : memref<8xi8>, vector<4xindex>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  vector.compressstore %m[%i], %off, %2 : memref<8xi8>, vector<4xi1>, vector<4xi8>
  vector.scatter %m[%i] [%step], %on, %2 : memref<8xi8>, vector<4xindex>, vector<4xi1>, vector<4xi8>
  return
}
// expect:
func.func @accesses(%arg0: memref<8xi8>, %arg1: index, %arg2: vector<4xi8>, %arg3: vector<4xi1>) {
  %0 = vector.load %arg0[%arg1] : memref<8xi8>, vector<4xi8>
  %1 = vector.maskedload %arg0[%arg1], %arg3, %0 : memref<8xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  vector.store %1, %arg0[%arg1] : memref<8xi8>, vector<4xi8>
  return
}
// -----
func.func @through_a_tensor(%t: tensor<8xi8>, %a: vector<4xi8>, %b: vector<4xi8>, %pad: i8) -> (tensor<8xi8>, vector<4xi8>, vector<4x2xi8>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = vector.transfer_write %a, %t[%c0] : vector<4xi8>, tensor<8xi8>
  %1 = vector.transfer_write %a, %0[%c4] : vector<4xi8>, tensor<8xi8>
  %2 = vector.transfer_write %b, %1[%c0] : vector<4xi8>, tensor<8xi8>
  %3 = vector.transfer_read %2[%c4], %pad : tensor<8xi8>, vector<4xi8>
  %4 = vector.transfer_read %2[%c0], %pad {permutation_map = affine_map<(i) -> (i, 0)>} : tensor<8xi8>, vector<4x2xi8>
  %5 = vector.transfer_read %2[%c0], %pad : tensor<8xi8>, vector<8xi8>
  %6 = vector.transfer_write %5, %t[%c0] : vector<8xi8>, tensor<8xi8>
  return %6, %3, %4 : tensor<8xi8>, vector<4xi8>, vector<4x2xi8>
}
// expect:
func.func @through_a_tensor(%arg0: tensor<8xi8>, %arg1: vector<4xi8>, %arg2: vector<4xi8>, %arg3: i8) -> (tensor<8xi8>, vector<4xi8>, vector<4x2xi8>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = vector.transfer_write %arg1, %arg0[%c4] {in_bounds = [true]} : vector<4xi8>, tensor<8xi8>
  %1 = vector.transfer_write %arg2, %0[%c0] {in_bounds = [true]} : vector<4xi8>, tensor<8xi8>
  %2 = vector.broadcast %arg2 : vector<4xi8> to vector<2x4xi8>
  %3 = vector.transpose %2, [1, 0] : vector<2x4xi8> to vector<4x2xi8>
  return %1, %arg1, %3 : tensor<8xi8>, vector<4xi8>, vector<4x2xi8>
}
// -----
// differs from MLIR: it keeps the element, not the accumulator, where the mask is off
func.func @masked_off(%v: vector<2x1xi8>, %acc: vector<2xi8>, %mask: vector<2x1xi1>) -> vector<2xi8> {
  %r = vector.mask %mask { vector.multi_reduction <add>, %v, %acc [1] : vector<2x1xi8> to vector<2xi8> } : vector<2x1xi1> -> vector<2xi8>
  return %r : vector<2xi8>
}
// expect:
func.func @masked_off(%arg0: vector<2x1xi8>, %arg1: vector<2xi8>, %arg2: vector<2x1xi1>) -> vector<2xi8> {
  %0 = vector.shape_cast %arg2 : vector<2x1xi1> to vector<2xi1>
  %1 = vector.shape_cast %arg0 : vector<2x1xi8> to vector<2xi8>
  %2 = arith.addi %arg1, %1 : vector<2xi8>
  %3 = arith.select %0, %2, %arg1 : vector<2xi1>, vector<2xi8>
  return %3 : vector<2xi8>
}
// -----
// differs from MLIR: it drops the accumulator
func.func @nothing_reduced(%v: vector<2xi8>, %acc: vector<2xi8>) -> vector<2xi8> {
  %r = vector.multi_reduction <add>, %v, %acc [] : vector<2xi8> to vector<2xi8>
  return %r : vector<2xi8>
}
// expect:
func.func @nothing_reduced(%arg0: vector<2xi8>, %arg1: vector<2xi8>) -> vector<2xi8> {
  %0 = arith.addi %arg1, %arg0 : vector<2xi8>
  return %0 : vector<2xi8>
}
// -----
// differs from MLIR: it ignores the mask
func.func @masked_single(%v: vector<1xi8>, %mask: vector<1xi1>) -> i8 {
  %r = vector.mask %mask { vector.reduction <add>, %v : vector<1xi8> into i8 } : vector<1xi1> -> i8
  return %r : i8
}
// expect:
func.func @masked_single(%arg0: vector<1xi8>, %arg1: vector<1xi1>) -> i8 {
  %0 = vector.mask %arg1 { vector.reduction <add>, %arg0 : vector<1xi8> into i8 } : vector<1xi1> -> i8
  return %0 : i8
}
// -----
// differs from MLIR: it takes vscale to be 1
func.func @scalable(%m: memref<4xi8>, %pad: i8, %v: vector<[1]xi8>) -> (vector<[4]xi8>, i8) {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %m[%c0], %pad : memref<4xi8>, vector<[4]xi8>
  %1 = vector.reduction <add>, %v : vector<[1]xi8> into i8
  return %0, %1 : vector<[4]xi8>, i8
}
// expect:
func.func @scalable(%arg0: memref<4xi8>, %arg1: i8, %arg2: vector<[1]xi8>) -> (vector<[4]xi8>, i8) {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %arg0[%c0], %arg1 : memref<4xi8>, vector<[4]xi8>
  %1 = vector.reduction <add>, %arg2 : vector<[1]xi8> into i8
  return %0, %1 : vector<[4]xi8>, i8
}
// -----
// differs from MLIR: it ignores the mask of the write
func.func @masked_copy(%from: tensor<2xi8>, %to: tensor<2xi8>, %pad: i8, %mask: vector<2xi1>) -> tensor<2xi8> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %from[%c0], %pad : tensor<2xi8>, vector<2xi8>
  %r = vector.transfer_write %v, %to[%c0], %mask : vector<2xi8>, tensor<2xi8>
  return %r : tensor<2xi8>
}
// expect:
func.func @masked_copy(%arg0: tensor<2xi8>, %arg1: tensor<2xi8>, %arg2: i8, %arg3: vector<2xi1>) -> tensor<2xi8> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %arg0[%c0], %arg2 {in_bounds = [true]} : tensor<2xi8>, vector<2xi8>
  %1 = vector.transfer_write %0, %arg1[%c0], %arg3 {in_bounds = [true]} : vector<2xi8>, tensor<2xi8>
  return %1 : tensor<2xi8>
}
// -----
// differs from MLIR: its single broadcast gives a a a b b b, not a b a b a b
func.func @repeats_in_order(%v: vector<2x1xi8>) -> vector<2x3xi8> {
  %wide = vector.broadcast %v : vector<2x1xi8> to vector<3x2x1xi8>
  %r = vector.shape_cast %wide : vector<3x2x1xi8> to vector<2x3xi8>
  return %r : vector<2x3xi8>
}
// expect:
func.func @repeats_in_order(%arg0: vector<2x1xi8>) -> vector<2x3xi8> {
  %0 = vector.broadcast %arg0 : vector<2x1xi8> to vector<3x2x1xi8>
  %1 = vector.shape_cast %0 : vector<3x2x1xi8> to vector<2x3xi8>
  return %1 : vector<2x3xi8>
}
// -----
// differs from MLIR: it misses an insert that starts inside the slice
func.func @overlap(%a: vector<4xi8>, %b: vector<2xi8>, %v: vector<8xi8>) -> vector<3xi8> {
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = [1]} : vector<4xi8> into vector<8xi8>
  %1 = vector.insert_strided_slice %b, %0 {offsets = [2], strides = [1]} : vector<2xi8> into vector<8xi8>
  %r = vector.extract_strided_slice %1 {offsets = [0], sizes = [3], strides = [1]} : vector<8xi8> to vector<3xi8>
  return %r : vector<3xi8>
}
// expect:
func.func @overlap(%arg0: vector<4xi8>, %arg1: vector<2xi8>, %arg2: vector<8xi8>) -> vector<3xi8> {
  %0 = vector.insert_strided_slice %arg0, %arg2 {offsets = [0], strides = [1]} : vector<4xi8> into vector<8xi8>
  %1 = vector.insert_strided_slice %arg1, %0 {offsets = [2], strides = [1]} : vector<2xi8> into vector<8xi8>
  %2 = vector.extract_strided_slice %1 {offsets = [0], sizes = [3], strides = [1]} : vector<8xi8> to vector<3xi8>
  return %2 : vector<3xi8>
}
// -----
// differs from MLIR: it drops the cast, and leaves a load that is not valid
func.func @cast_gives_stride(%arg0: memref<?xf32, strided<[?]>>, %arg1: index) -> vector<4xf32> {
  %cast = memref.cast %arg0 : memref<?xf32, strided<[?]>> to memref<?xf32>
  %0 = vector.load %cast[%arg1] : memref<?xf32>, vector<4xf32>
  vector.store %0, %cast[%arg1] : memref<?xf32>, vector<4xf32>
  return %0 : vector<4xf32>
}

// irkit-opt:

func.func @f(%arg0: f32, %arg1: index, %arg2: vector<f32>, %arg3: vector<4xf32>, %arg4: vector<2x4xf32>, %arg5: vector<2x2xf32>, %arg6: vector<2x[4]xf32>) {
  %0 = vector.extract %arg4[1, %arg1] : f32 from vector<2x4xf32>
  %1 = vector.extract %arg6[-1] : vector<[4]xf32> from vector<2x[4]xf32>
  %2 = vector.extract %arg2[] : f32 from vector<f32>
  %3 = vector.insert %arg3, %arg4 [%arg1] : vector<4xf32> into vector<2x4xf32>
  %4 = vector.insert %arg0, %arg2 [] : f32 into vector<f32>
  %5 = vector.from_elements %arg0, %arg0 : vector<1x2xf32>
  %6:4 = vector.to_elements %arg5 : vector<2x2xf32>
  %7 = vector.broadcast %arg2 : vector<f32> to vector<2x[4]xf32>
  %8 = vector.step : vector<[4]xindex>
  %vscale = vector.vscale
  return
}

// -----

func.func @f(%arg0: vector<4xf32>, %arg1: vector<[4]xf32>, %arg2: vector<2x4xf32>, %arg3: vector<2x2xf32>, %arg4: vector<2x[4]xf32>) {
  %0 = vector.extract_strided_slice %arg4 {offsets = [1], sizes = [1], strides = [1]} : vector<2x[4]xf32> to vector<1x[4]xf32>
  %1 = vector.insert_strided_slice %arg3, %arg2 {offsets = [0, 2], strides = [1, 1]} : vector<2x2xf32> into vector<2x4xf32>
  %2 = vector.scalable.extract %arg1[4] : vector<4xf32> from vector<[4]xf32>
  %3 = vector.scalable.insert %arg0, %arg1[0] : vector<4xf32> into vector<[4]xf32>
  return
}

// -----

func.func @f(%arg0: vector<f32>, %arg1: vector<[4]xf32>, %arg2: vector<2x4xf32>, %arg3: vector<2x[4]xf32>) {
  %0 = vector.shape_cast %arg3 : vector<2x[4]xf32> to vector<[8]xf32>
  %1 = vector.bitcast %arg2 : vector<2x4xf32> to vector<2x2xindex>
  %2 = vector.transpose %arg2, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %3 = vector.shuffle %arg0, %arg0 [1, -1, 0] : vector<f32>, vector<f32>
  %4 = vector.interleave %arg0, %arg0 : vector<f32> -> vector<2xf32>
  %res1, %res2 = vector.deinterleave %arg1 : vector<[4]xf32> -> vector<[2]xf32>
  return
}

// -----

#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @f(%arg0: f32, %arg1: vector<f32>, %arg2: vector<4xf32>, %arg3: vector<[4]xf32>, %arg4: vector<2x4xf32>, %arg5: vector<4x2xf32>, %arg6: vector<2x2xf32>, %arg7: vector<2x[4]xf32>) {
  %0 = vector.reduction <maximumf>, %arg2, %arg0 fastmath<nnan> : vector<4xf32> into f32
  %1 = vector.multi_reduction <mul>, %arg7, %arg3 [0] : vector<2x[4]xf32> to vector<[4]xf32>
  %dest, %accumulated_value = vector.scan <add>, %arg2, %arg1 {inclusive = false, reduction_dim = 0 : i64} : vector<4xf32>, vector<f32>
  %2 = vector.fma %arg1, %arg1, %arg1 : vector<f32>
  %3 = vector.outerproduct %arg2, %arg3 : vector<4xf32>, vector<[4]xf32>
  %4 = vector.outerproduct %arg2, %arg0, %arg2 {kind = #vector.kind<add>} : vector<4xf32>, f32
  %5 = vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %arg4, %arg5, %arg6 {tag} : vector<2x4xf32>, vector<4x2xf32> into vector<2x2xf32>
  return
}

// -----

func.func @f(%arg0: index, %arg1: vector<f32>, %arg2: vector<4xf32>, %arg3: vector<4xi32>, %arg4: vector<4xi1>, %arg5: memref<8xf32>, %arg6: memref<8x8xf32>, %arg7: memref<8xf32, strided<[2]>>, %arg8: memref<8xvector<4xf32>>, %arg9: tensor<8x8xf32>) {
  %0 = vector.load %arg8[%arg0] {alignment = 16 : i64, nontemporal = true} : memref<8xvector<4xf32>>, vector<4xf32>
  vector.store %arg1, %arg7[%arg0] : memref<8xf32, strided<[2]>>, vector<f32>
  %1 = vector.maskedload %arg5[%arg0], %arg4, %arg2 : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %arg5[%arg0], %arg4, %arg2 : memref<8xf32>, vector<4xi1>, vector<4xf32>
  %2 = vector.expandload %arg5[%arg0], %arg4, %arg2 : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %arg5[%arg0], %arg4, %arg2 : memref<8xf32>, vector<4xi1>, vector<4xf32>
  %3 = vector.gather %arg9[%arg0, %arg0] [%arg3], %arg4, %arg2 : tensor<8x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %4 = vector.scatter %arg9[%arg0, %arg0] [%arg3], %arg4, %arg2 : tensor<8x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8x8xf32>
  %5 = vector.type_cast %arg6 : memref<8x8xf32> to memref<8xvector<8xf32>>
  return
}

// -----

#map = affine_map<(d0, d1) -> (d1, d0)>
#map1 = affine_map<(d0) -> (0)>
func.func @f(%arg0: f32, %arg1: index, %arg2: vector<4xf32>, %arg3: vector<[4]xf32>, %arg4: vector<2x4xf32>, %arg5: vector<1xi1>, %arg6: vector<2x4xi1>, %arg7: vector<4x2xi1>, %arg8: memref<8xf32>, %arg9: memref<8x8xf32>, %arg10: memref<f32>, %arg11: memref<8xvector<4xf32>>, %arg12: tensor<8x8xf32>) {
  %0 = vector.transfer_read %arg10[], %arg0 : memref<f32>, vector<f32>
  %1 = vector.transfer_read %arg11[%arg1], %arg2 : memref<8xvector<4xf32>>, vector<2x4xf32>
  %2 = vector.transfer_read %arg9[%arg1, %arg1], %arg0, %arg7 {in_bounds = [true, false], permutation_map = #map} : memref<8x8xf32>, vector<2x4xf32>
  %3 = vector.transfer_read %arg8[%arg1], %arg0, %arg5 {permutation_map = #map1} : memref<8xf32>, vector<4xf32>
  %4 = vector.transfer_write %arg4, %arg12[%arg1, %arg1], %arg6 : vector<2x4xf32>, tensor<8x8xf32>
  vector.transfer_write %arg3, %arg9[%arg1, %arg1] {in_bounds = [true]} : vector<[4]xf32>, memref<8x8xf32>
  return
}

// -----

#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @f(%arg0: f32, %arg1: index, %arg2: vector<4xf32>, %arg3: vector<2x4xf32>, %arg4: vector<4x2xf32>, %arg5: vector<2x2xf32>, %arg6: vector<4xi1>, %arg7: vector<2x2x4xi1>, %arg8: memref<8xf32>) {
  %0 = vector.constant_mask [1, 4] : vector<2x[4]xi1>
  %1 = vector.create_mask %arg1 : vector<i1>
  %2 = vector.mask %arg6, %arg2 { vector.transfer_read %arg8[%arg1], %arg0 : memref<8xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %arg6 { vector.transfer_write %arg2, %arg8[%arg1] : vector<4xf32>, memref<8xf32> } {tag} : vector<4xi1>
  %3 = vector.mask %arg7 { vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %arg3, %arg4, %arg5 : vector<2x4xf32>, vector<4x2xf32> into vector<2x2xf32> } : vector<2x2x4xi1> -> vector<2x2xf32>
  %4 = vector.mask %arg6 { vector.yield %arg2 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%arg0: vector<4xf32>) {
  vector.print %arg0 : vector<4xf32> punctuation <comma>
  vector.print punctuation <open>
  vector.print str "done\0A"
  vector.print
  return
}

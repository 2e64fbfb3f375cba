// irkit-opt: --convert-vector-to-scf

// differs from MLIR: it takes a row whose index wraps to be in bounds
func.func @f(%m: memref<?x?xf32>, %i: index, %pad: f32) -> vector<2x3xf32> {
  %r = vector.transfer_read %m[%i, %i], %pad {permutation_map = affine_map<(i, j) -> (j, i)>}
      : memref<?x?xf32>, vector<2x3xf32>
  return %r : vector<2x3xf32>
}
// expect:
#map = affine_map<(d0)[s0] -> (d0 + s0)>
func.func @f(%arg0: memref<?x?xf32>, %arg1: index, %arg2: f32) -> vector<2x3xf32> {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %alloca = memref.alloca() : memref<vector<3x2xf32>>
  %0 = vector.type_cast %alloca : memref<vector<3x2xf32>> to memref<3xvector<2xf32>>
  scf.for %arg3 = %c0 to %c3 step %c1 {
    %dim = memref.dim %arg0, %c0 : memref<?x?xf32>
    %3 = affine.apply #map(%arg3)[%arg1]
    %4 = arith.cmpi ugt, %dim, %3 : index
    scf.if %4 {
      %5 = affine.apply #map(%arg3)[%arg1]
      %6 = vector.transfer_read %arg0[%5, %arg1], %arg2 : memref<?x?xf32>, vector<2xf32>
      memref.store %6, %0[%arg3] : memref<3xvector<2xf32>>
    } else {
      %5 = vector.broadcast %arg2 : f32 to vector<2xf32>
      memref.store %5, %0[%arg3] : memref<3xvector<2xf32>>
    }
  }
  %1 = memref.load %alloca[] : memref<vector<3x2xf32>>
  %2 = vector.transpose %1, [1, 0] : vector<3x2xf32> to vector<2x3xf32>
  return %2 : vector<2x3xf32>
}
// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %v: vector<2x3xf32>, %on: vector<2x3xi1>) {
  vector.transfer_write %v, %m[%i, %i], %on {in_bounds = [true, false]}
      : vector<2x3xf32>, memref<?x?xf32>
  return
}
// expect:
#map = affine_map<(d0)[s0] -> (d0 + s0)>
func.func @f(%arg0: memref<?x?xf32>, %arg1: index, %arg2: vector<2x3xf32>, %arg3: vector<2x3xi1>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %alloca = memref.alloca() : memref<vector<2x3xf32>>
  %alloca_0 = memref.alloca() : memref<vector<2x3xi1>>
  memref.store %arg3, %alloca_0[] : memref<vector<2x3xi1>>
  memref.store %arg2, %alloca[] : memref<vector<2x3xf32>>
  %0 = vector.type_cast %alloca : memref<vector<2x3xf32>> to memref<2xvector<3xf32>>
  %1 = vector.type_cast %alloca_0 : memref<vector<2x3xi1>> to memref<2xvector<3xi1>>
  scf.for %arg4 = %c0 to %c2 step %c1 {
    %2 = affine.apply #map(%arg4)[%arg1]
    %3 = memref.load %0[%arg4] : memref<2xvector<3xf32>>
    %4 = memref.load %1[%arg4] : memref<2xvector<3xi1>>
    vector.transfer_write %3, %arg0[%2, %arg1], %4 : vector<3xf32>, memref<?x?xf32>
  }
  return
}

// -----

// differs from MLIR: it takes a row whose index wraps to be in bounds
func.func @f(%m: memref<?x?xf32>, %i: index, %pad: f32) -> vector<[4]xf32> {
  %r = vector.transfer_read %m[%i, %i], %pad {permutation_map = affine_map<(i, j) -> (i)>}
      : memref<?x?xf32>, vector<[4]xf32>
  return %r : vector<[4]xf32>
}
// expect:
#map = affine_map<(d0)[s0] -> (d0 + s0)>
func.func @f(%arg0: memref<?x?xf32>, %arg1: index, %arg2: f32) -> vector<[4]xf32> {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %vscale = vector.vscale
  %c4_vscale = arith.muli %vscale, %c4 : index
  %0 = vector.broadcast %arg2 : f32 to vector<[4]xf32>
  %1 = scf.for %arg3 = %c0 to %c4_vscale step %c1 iter_args(%arg4 = %0) -> (vector<[4]xf32>) {
    %2 = affine.apply #map(%arg3)[%arg1]
    %dim = memref.dim %arg0, %c0 : memref<?x?xf32>
    %3 = affine.apply #map(%arg3)[%arg1]
    %4 = arith.cmpi ugt, %dim, %3 : index
    %5 = scf.if %4 -> (vector<[4]xf32>) {
      %6 = memref.load %arg0[%2, %arg1] : memref<?x?xf32>
      %7 = vector.insert %6, %arg4 [%arg3] : f32 into vector<[4]xf32>
      scf.yield %7 : vector<[4]xf32>
    } else {
      scf.yield %arg4 : vector<[4]xf32>
    }
    scf.yield %5 : vector<[4]xf32>
  }
  return %1 : vector<[4]xf32>
}
// -----

func.func @f(%v: vector<2x2xi1>) {
  vector.print %v : vector<2x2xi1>
  return
}
// expect:
func.func @f(%arg0: vector<2x2xi1>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %0 = arith.extui %arg0 : vector<2x2xi1> to vector<2x2xi8>
  %1 = vector.shape_cast %0 : vector<2x2xi8> to vector<4xi8>
  vector.print punctuation <open>
  scf.for %arg1 = %c0 to %c2 step %c1 {
    vector.print punctuation <open>
    scf.for %arg2 = %c0 to %c2 step %c1 {
      %3 = arith.muli %arg1, %c2 : index
      %4 = arith.addi %arg2, %3 : index
      %5 = vector.extract %1[%4] : i8 from vector<4xi8>
      vector.print %5 : i8 punctuation <no_punctuation>
      %6 = arith.cmpi ult, %arg2, %c1 : index
      scf.if %6 {
        vector.print punctuation <comma>
      }
    }
    vector.print punctuation <close>
    %2 = arith.cmpi ult, %arg1, %c1 : index
    scf.if %2 {
      vector.print punctuation <comma>
    }
  }
  vector.print punctuation <close>
  vector.print
  return
}

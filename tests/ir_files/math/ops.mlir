// irkit-opt:
func.func @floats(%arg0: f32, %arg1: vector<[4]xf16>, %arg2: tensor<?xf64>, %arg3: tensor<3xi8>) {
  %0 = math.tanh %arg0 fastmath<nnan,afn> : f32
  %1 = math.atan2 %arg1, %arg1 : vector<[4]xf16>
  %2 = math.fma %arg2, %arg2, %arg2 fastmath<fast> {tag} : tensor<?xf64>
  %3 = math.clampf %arg0 to [%0, %arg0] fastmath<nsz> : f32
  %sin, %cos = math.sincos %arg1 : vector<[4]xf16>
  %4 = math.fpowi %arg2, %arg3 : tensor<?xf64>, tensor<3xi8>
  %5 = math.isnan %arg1 : vector<[4]xf16>
  %6 = math.isfinite %arg0 {fastmath = #arith.fastmath<nnan>} : f32
  return
}
// -----
func.func @integers(%arg0: index, %arg1: vector<2xi7>) {
  %0 = math.absi %arg0 : index
  %1 = math.ctlz %arg1 : vector<2xi7>
  %2 = math.ipowi %arg1, %1 : vector<2xi7>
  return
}

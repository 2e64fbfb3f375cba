// irkit-opt: --convert-ub-to-llvm=index-bitwidth=32
func.func @poison() {
  %0 = ub.poison : index
  %1 = ub.poison : vector<2x2xf32>
  %2 = ub.poison : tensor<2xf32>
  ub.unreachable
}
// expect:
func.func @poison() {
  %0 = llvm.mlir.poison : i32
  %1 = llvm.mlir.poison : !llvm.array<2 x vector<2xf32>>
  %2 = ub.poison : tensor<2xf32>
  llvm.unreachable
}

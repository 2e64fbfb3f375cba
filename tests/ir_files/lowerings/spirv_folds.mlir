// irkit-opt: --canonicalize

func.func @f() -> (i32, i32, i32) {
  %a = spirv.Constant -7 : i32
  %b = spirv.Constant 3 : i32
  %zero = spirv.Constant 0 : i32
  %0 = spirv.SRem %a, %b : i32
  %1 = spirv.SMod %a, %b : i32
  %2 = spirv.SDiv %a, %zero : i32
  return %0, %1, %2 : i32, i32, i32
}
// expect:
func.func @f() -> (i32, i32, i32) {
  %cst-7_i32 = spirv.Constant -7 : i32
  %cst0_i32 = spirv.Constant 0 : i32
  %cst-1_i32 = spirv.Constant -1 : i32
  %cst2_i32 = spirv.Constant 2 : i32
  %0 = spirv.SDiv %cst-7_i32, %cst0_i32 : i32
  return %cst-1_i32, %cst2_i32, %0 : i32, i32, i32
}

// -----

func.func @f(%a: i32, %b: i32, %v: vector<2xi32>) -> (i32, i32, i1, i1, i32) {
  %one = spirv.Constant 1 : i32
  %0 = spirv.IMul %one, %a : i32
  %1 = spirv.BitwiseXor %0, %a : i32
  %2 = spirv.ULessThanEqual %a, %a : i32
  %3 = spirv.IEqual %a, %b : i32
  %4 = spirv.LogicalNot %3 : i1
  %5 = spirv.CompositeInsert %b, %v[1 : i32] : i32 into vector<2xi32>
  %6 = spirv.CompositeExtract %5[1 : i32] : vector<2xi32>
  return %0, %1, %2, %4, %6 : i32, i32, i1, i1, i32
}
// expect:
func.func @f(%arg0: i32, %arg1: i32, %arg2: vector<2xi32>) -> (i32, i32, i1, i1, i32) {
  %cst0_i32 = spirv.Constant 0 : i32
  %true = spirv.Constant true
  %0 = spirv.INotEqual %arg0, %arg1 : i32
  return %arg0, %cst0_i32, %true, %0, %arg1 : i32, i32, i1, i1, i32
}

// -----

func.func @f(%p: i1, %to: !spirv.ptr<i32, Function>, %a: i32, %b: i32) {
  spirv.mlir.selection {
    spirv.BranchConditional %p, ^then, ^else
  ^then:
    spirv.Store "Function" %to, %a : i32
    spirv.Branch ^merge
  ^else:
    spirv.Store "Function" %to, %b : i32
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  return
}
// expect:
func.func @f(%arg0: i1, %arg1: !spirv.ptr<i32, Function>, %arg2: i32, %arg3: i32) {
  %0 = spirv.Select %arg0, %arg2, %arg3 : i1, i32
  spirv.Store "Function" %arg1, %0 : i32
  return
}

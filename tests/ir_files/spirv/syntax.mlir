// irkit-opt:
spirv.module @kernels Logical GLSL450 requires #spirv.vce<v1.3, [Shader], [SPV_KHR_8bit_storage]> attributes {test.note} {
  spirv.SpecConstant @s spec_id(3) = 4 : i32
  spirv.SpecConstantComposite @c (@s, @s) : vector<2xi32>
  spirv.GlobalVariable @id built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  spirv.GlobalVariable @g initializer(@s) {binding = 1 : i32} : !spirv.ptr<i32, Private>
  spirv.func @main() "Inline|Pure" {
    %g_addr = spirv.mlir.addressof @g : !spirv.ptr<i32, Private>
    %0 = spirv.mlir.referenceof @c : vector<2xi32>
    %1 = spirv.SpecConstantOperation wraps "spirv.CompositeExtract"(%0) <{indices = [1 : i32]}> : (vector<2xi32>) -> i32
    spirv.Store "Private" %g_addr, %1 ["Aligned", 4] : i32
    spirv.CopyMemory  "Private" %g_addr,  "Private" %g_addr ["Aligned", 4],  ["Volatile"] : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @id
  spirv.ExecutionMode @main "LocalSize", 1, 2, 3
}
// -----
%cst1_i32 = spirv.Constant 1 : i32
%cst-1_si8 = spirv.Constant -1 : si8
%cst255_ui8 = spirv.Constant 255 : ui8
%cst_f32 = spirv.Constant 1.000000e+00 : f32
%cst_vec_2xi32 = spirv.Constant dense<1> : vector<2xi32>
%true = spirv.Constant true
%cst = spirv.Constant dense<1> : tensor<2x2xi32> : !spirv.array<2 x !spirv.array<2 x i32>>
%cst_0 = spirv.Constant [1 : i32, 2 : i32] : !spirv.array<2 x i32>
// -----
func.func @control(%arg0: i32, %arg1: i1, %arg2: f32, %arg3: f16) {
  %0 = spirv.mlir.selection control(Flatten) -> i32 {
    spirv.Switch %arg0 : i32, [
      default: ^bb1(%arg0 : i32),
      4294967295: ^bb1(%arg0 : i32)
    ]
  ^bb1(%2: i32):  // 2 preds: ^bb0, ^bb0
    spirv.mlir.merge %2 : i32
  }
  spirv.mlir.loop control(Unroll) {
    spirv.Branch ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb2
    spirv.BranchConditional %arg1 [9, 1], ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    spirv.Branch ^bb1
  ^bb3:  // pred: ^bb1
    spirv.mlir.merge
  }
  %1 = spirv.GL.FClamp(%arg2, %arg3, %arg2) : (f32, f16, f32) -> f32
  return
}

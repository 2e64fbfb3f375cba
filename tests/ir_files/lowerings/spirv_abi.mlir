// irkit-opt: --spirv-lower-abi-attrs --spirv-update-vce

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Float64, Int64], []>, #spirv.resource_limits<>>} {
  spirv.module Logical GLSL450 {
    spirv.func @main(%x: f64 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), StorageBuffer>}) "None"
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      spirv.Return
    }
  }
}
// expect:
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Float64, Int64], []>, #spirv.resource_limits<>>} {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Float64, Shader, Matrix], [SPV_KHR_storage_buffer_storage_class]> {
    spirv.GlobalVariable @main_arg_0 bind(0, 1) : !spirv.ptr<!spirv.struct<(f64 [0])>, StorageBuffer>
    spirv.func @main() "None" {
      %main_arg_0_addr = spirv.mlir.addressof @main_arg_0 : !spirv.ptr<!spirv.struct<(f64 [0])>, StorageBuffer>
      %cst0_i32 = spirv.Constant 0 : i32
      %0 = spirv.AccessChain %main_arg_0_addr[%cst0_i32] : !spirv.ptr<!spirv.struct<(f64 [0])>, StorageBuffer>, i32 -> !spirv.ptr<f64, StorageBuffer>
      %1 = spirv.Load "StorageBuffer" %0 : f64
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @main
    spirv.ExecutionMode @main "LocalSize", 32, 1, 1
  }
}

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.module Logical GLSL450 {
    spirv.func @main() "None" {
      // expected-error @+1 {{'spirv.Constant' requires at least one capability in [Int64] but none allowed in target environment}}
      %0 = spirv.Constant 1 : i64
      spirv.Return
    }
  }
}

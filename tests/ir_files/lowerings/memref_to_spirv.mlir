// irkit-opt: --map-memref-spirv-storage-class --convert-memref-to-spirv

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  func.func @f(%m: memref<4x8xf32>, %i: index) {
    %0 = memref.load %m[%i, %i] : memref<4x8xf32>
    %shared = memref.alloc() : memref<f32, 3>
    memref.store %0, %shared[] : memref<f32, 3>
    memref.dealloc %shared : memref<f32, 3>
    return
  }
}
// expect:
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @__workgroup_mem__0 : !spirv.ptr<!spirv.struct<(!spirv.array<1 x f32>)>, Workgroup>
  func.func @f(%arg0: memref<4x8xf32, #spirv.storage_class<StorageBuffer>>, %arg1: index) {
    %0 = builtin.unrealized_conversion_cast %arg1 : index to i32
    %1 = builtin.unrealized_conversion_cast %arg0 : memref<4x8xf32, #spirv.storage_class<StorageBuffer>> to !spirv.ptr<!spirv.struct<(!spirv.array<32 x f32, stride=4> [0])>, StorageBuffer>
    %cst0_i32 = spirv.Constant 0 : i32
    %cst0_i32_0 = spirv.Constant 0 : i32
    %cst8_i32 = spirv.Constant 8 : i32
    %2 = spirv.IMul %0, %cst8_i32 : i32
    %cst1_i32 = spirv.Constant 1 : i32
    %3 = spirv.IAdd %0, %2 : i32
    %4 = spirv.AccessChain %1[%cst0_i32, %3] : !spirv.ptr<!spirv.struct<(!spirv.array<32 x f32, stride=4> [0])>, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %5 = spirv.Load "StorageBuffer" %4 : f32
    %__workgroup_mem__0_addr = spirv.mlir.addressof @__workgroup_mem__0 : !spirv.ptr<!spirv.struct<(!spirv.array<1 x f32>)>, Workgroup>
    %cst0_i32_1 = spirv.Constant 0 : i32
    %6 = spirv.AccessChain %__workgroup_mem__0_addr[%cst0_i32_1, %cst0_i32_1] : !spirv.ptr<!spirv.struct<(!spirv.array<1 x f32>)>, Workgroup>, i32, i32 -> !spirv.ptr<f32, Workgroup>
    spirv.Store "Workgroup" %6, %5 : f32
    return
  }
}

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  func.func @f(%m: memref<?xi8>, %i: index) {
    %0 = memref.load %m[%i] : memref<?xi8>
    memref.store %0, %m[%i] : memref<?xi8>
    return
  }
}
// expect:
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  func.func @f(%arg0: memref<?xi8, #spirv.storage_class<StorageBuffer>>, %arg1: index) {
    %0 = builtin.unrealized_conversion_cast %arg1 : index to i32
    %1 = builtin.unrealized_conversion_cast %arg0 : memref<?xi8, #spirv.storage_class<StorageBuffer>> to !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>
    %cst0_i32 = spirv.Constant 0 : i32
    %cst0_i32_0 = spirv.Constant 0 : i32
    %cst1_i32 = spirv.Constant 1 : i32
    %cst4_i32 = spirv.Constant 4 : i32
    %2 = spirv.SDiv %0, %cst4_i32 : i32
    %3 = spirv.AccessChain %1[%cst0_i32, %2] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %4 = spirv.Load "StorageBuffer" %3 : i32
    %cst4_i32_1 = spirv.Constant 4 : i32
    %cst8_i32 = spirv.Constant 8 : i32
    %5 = spirv.UMod %0, %cst4_i32_1 : i32
    %6 = spirv.IMul %5, %cst8_i32 : i32
    %7 = spirv.ShiftRightArithmetic %4, %6 : i32, i32
    %cst255_i32 = spirv.Constant 255 : i32
    %8 = spirv.BitwiseAnd %7, %cst255_i32 : i32
    %cst24_i32 = spirv.Constant 24 : i32
    %9 = spirv.ShiftLeftLogical %8, %cst24_i32 : i32, i32
    %10 = spirv.ShiftRightArithmetic %9, %cst24_i32 : i32, i32
    %cst0_i32_2 = spirv.Constant 0 : i32
    %cst0_i32_3 = spirv.Constant 0 : i32
    %cst1_i32_4 = spirv.Constant 1 : i32
    %cst4_i32_5 = spirv.Constant 4 : i32
    %cst8_i32_6 = spirv.Constant 8 : i32
    %11 = spirv.UMod %0, %cst4_i32_5 : i32
    %12 = spirv.IMul %11, %cst8_i32_6 : i32
    %cst255_i32_7 = spirv.Constant 255 : i32
    %13 = spirv.ShiftLeftLogical %cst255_i32_7, %12 : i32, i32
    %14 = spirv.Not %13 : i32
    %15 = spirv.BitwiseAnd %10, %cst255_i32_7 : i32
    %16 = spirv.ShiftLeftLogical %15, %12 : i32, i32
    %cst4_i32_8 = spirv.Constant 4 : i32
    %17 = spirv.SDiv %0, %cst4_i32_8 : i32
    %18 = spirv.AccessChain %1[%cst0_i32_2, %17] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %19 = spirv.AtomicAnd <Device> <AcquireRelease> %18, %14 : !spirv.ptr<i32, StorageBuffer>
    %20 = spirv.AtomicOr <Device> <AcquireRelease> %18, %16 : !spirv.ptr<i32, StorageBuffer>
    return
  }
}

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>} {
  func.func @f(%m: memref<?xf32>, %i: index) {
    %0 = memref.load %m[%i] : memref<?xf32>
    return
  }
}
// expect:
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>} {
  func.func @f(%arg0: memref<?xf32, #spirv.storage_class<CrossWorkgroup>>, %arg1: index) {
    %0 = builtin.unrealized_conversion_cast %arg1 : index to i32
    %1 = builtin.unrealized_conversion_cast %arg0 : memref<?xf32, #spirv.storage_class<CrossWorkgroup>> to !spirv.ptr<f32, CrossWorkgroup>
    %cst0_i32 = spirv.Constant 0 : i32
    %cst1_i32 = spirv.Constant 1 : i32
    %2 = spirv.PtrAccessChain %1[%0] : !spirv.ptr<f32, CrossWorkgroup>, i32 -> !spirv.ptr<f32, CrossWorkgroup>
    %3 = spirv.Load "CrossWorkgroup" %2 : f32
    return
  }
}

// -----

func.func @f() {
  // expected-error @+1 {{failed to legalize memory space}}
  %0 = memref.alloc() : memref<f32, 2>
  return
}

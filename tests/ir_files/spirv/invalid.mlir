// irkit-opt:
func.func @f(%a: i32, %b: i64) {
  // expected-error @+1 {{'spirv.IAdd' op failed to verify that all of {operand1, operand2, result} have same type}}
  %0 = "spirv.IAdd"(%a, %b) : (i32, i64) -> i32
  return
}
// -----
func.func @f(%x: f32) {
  // expected-error @+1 {{'spirv.SConvert' op operand #0 must be 8/16/32/64-bit integer or fixed-length vector of 8/16/32/64-bit integer values of length 2/3/4/8/16 or Cooperative Matrix of 8/16/32/64-bit integer values, but got 'f32'}}
  %0 = spirv.SConvert %x : f32 to i32
  return
}
// -----
func.func @f(%a: i32) {
  // expected-error @+1 {{'spirv.UConvert' op expected the different bit widths for operand type and result type, but provided 'i32' and 'si32'}}
  %0 = spirv.UConvert %a : i32 to si32
  return
}
// -----
func.func @f(%a: i32) {
  // expected-error @+1 {{'spirv.Bitcast' op mismatch in result type bitwidth 64 and operand type bitwidth 32}}
  %0 = spirv.Bitcast %a : i32 to f64
  return
}
// -----
func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{custom op 'spirv.CompositeExtract' index 4 out of bounds for 'vector<4xf32>'}}
  %0 = spirv.CompositeExtract %v[4 : i32] : vector<4xf32>
  return
}
// -----
func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{'spirv.CompositeConstruct' op has incorrect number of operands: expected 3, but provided 2}}
  %0 = spirv.CompositeConstruct %v : (vector<2xf32>) -> vector<3xf32>
  return
}
// -----
func.func @f(%p: !spirv.ptr<!spirv.struct<(f32)>, Function>, %i: i32) {
  // expected-error @+1 {{'spirv.AccessChain' op index must be an integer spirv.Constant to access element of spirv.struct}}
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.struct<(f32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  return
}
// -----
func.func @f(%p: !spirv.ptr<!spirv.struct<(f32)>, Function>) {
  %i = spirv.Constant 1 : i32
  // expected-error @+1 {{'spirv.AccessChain' op index 1 out of bounds for '!spirv.struct<(f32)>'}}
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.struct<(f32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  return
}
// -----
func.func @f(%p: !spirv.ptr<f32, Input>) {
  // expected-error @+1 {{'spirv.Load' op invalid alignment specification without aligned memory access specification}}
  %0 = spirv.Load "Input" %p {alignment = 4 : i32} : f32
  return
}
// -----
func.func @f(%x: f32) {
  // expected-error @+1 {{'spirv.Variable' op initializer must be the result of a constant or spirv.GlobalVariable op}}
  %0 = spirv.Variable init(%x) : !spirv.ptr<f32, Function>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{'spirv.Variable' op can only be used to model function-level variables. Use spirv.GlobalVariable for module-level variables.}}
  %0 = spirv.Variable : !spirv.ptr<f32, Private>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{'spirv.Variable' op  with physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'}}
  %0 = spirv.Variable : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Function>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{expected at most one of these four memory constraints to be set: `Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`}}
  spirv.MemoryBarrier <Device>, <Acquire|Release>
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{'spirv.Constant' op result number of elements (2) does not match value number of elements (3)}}
  %0 = spirv.Constant dense<1> : tensor<3xi32> : !spirv.array<2 x i32>
  return
}
// -----
func.func @f() {
  %a = spirv.Undef : i32
  // expected-error @+1 {{'spirv.SpecConstantOperation' op invalid operand, must be defined by a constant operation}}
  %0 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%a, %a) : (i32, i32) -> i32
  return
}
// -----
func.func @f(%a: i32) {
  // expected-error @+1 {{'spirv.GroupNonUniformIAdd' op cluster size operand must be provided for 'ClusteredReduce' group operation}}
  %0 = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %a : i32 -> i32
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{'spirv.mlir.selection' op must have a selection header block}}
  spirv.mlir.selection {
    spirv.mlir.merge
  }
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{'spirv.mlir.selection' op last block must be the merge block with only one 'spirv.mlir.merge' op}}
  spirv.mlir.selection {
    spirv.Return
  }
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{'spirv.mlir.loop' op requires a loop continue block branching to the loop header block}}
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{'spirv.mlir.loop' op second to last block must be the loop continue block that branches to the loop header block}}
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.Branch ^next
  ^next:
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  return
}
// -----
func.func @f(%c: i1) {
  // expected-error @+1 {{'spirv.BranchConditional' op branch weights cannot both be zero}}
  spirv.BranchConditional %c [0, 0], ^end, ^end
  ^end:
  return
}
// -----
// expected-error @+1 {{'spirv.mlir.loop' op failed to verify that op must appear in a function-like op's block}}
spirv.mlir.loop {
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f() -> i32 "None" {
    // expected-error @+1 {{'spirv.Return' op cannot be used in functions returning value}}
    spirv.Return
  }
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f(%x: f32) -> i32 "None" {
    // expected-error @+1 {{'spirv.ReturnValue' op  return value's type ('f32') mismatch with function's result type ('i32')}}
    spirv.ReturnValue %x : f32
  }
}
// -----
spirv.module Logical GLSL450 {
  // expected-error @+1 {{'spirv.module' cannot contain external functions without 'Import' linkage_attributes (LinkageAttributes)}}
  spirv.func @f() "None"
}
// -----
spirv.module Logical GLSL450 {
  // expected-error @+1 {{custom op 'spirv.func' invalid function_control attribute specification: "Quick"}}
  spirv.func @f() "Quick"
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error @+1 {{'spirv.Unreachable' op cannot be used in reachable block}}
    spirv.Unreachable
  }
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error @+1 {{functions in 'spirv.module' can only contain spirv.* ops}}
    %0 = arith.constant 1 : i32
    spirv.Return
  }
}
// -----
spirv.module Logical GLSL450 {
  // expected-error @+1 {{'spirv.func' op with physical buffer pointer must be decorated either 'Aliased' or 'Restrict'}}
  spirv.func @f(%p: !spirv.ptr<i32, PhysicalStorageBuffer>) "None" {
    spirv.Return
  }
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f(%a: i32) "None" {
    // expected-error @+1 {{'spirv.FunctionCall' op has incorrect number of operands for callee: expected 1, but provided 0}}
    spirv.FunctionCall @f() : () -> ()
    spirv.Return
  }
}
// -----
spirv.module Logical GLSL450 {
  // expected-error @+1 {{function 'missing' not found in 'spirv.module'}}
  spirv.EntryPoint "GLCompute" @missing
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    spirv.Return
  }
  // expected-error @+1 {{expected spirv.GlobalVariable symbol reference instead of'@f'}}
  spirv.EntryPoint "GLCompute" @f, @f
}
// -----
spirv.module Logical GLSL450 {
  // expected-error @+1 {{'spirv.GlobalVariable' op storage class cannot be 'Function'}}
  spirv.GlobalVariable @g : !spirv.ptr<f32, Function>
}
// -----
spirv.module Logical GLSL450 {
  // expected-error @+1 {{'spirv.GlobalVariable' op initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op}}
  spirv.GlobalVariable @g initializer(@g) : !spirv.ptr<f32, Private>
}
// -----
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @g : !spirv.ptr<f32, Private>
  spirv.func @f() "None" {
    // expected-error @+1 {{'spirv.mlir.addressof' op result type mismatch with the referenced global variable's type}}
    %0 = spirv.mlir.addressof @g : !spirv.ptr<i32, Private>
    spirv.Return
  }
}
// -----
spirv.module Logical GLSL450 {
  // expected-error @+1 {{'spirv.SpecConstant' op default value bitwidth disallowed}}
  spirv.SpecConstant @s = 1 : i7
}
// -----
spirv.module Logical GLSL450 {
  spirv.SpecConstant @s = 1 : i32
  // expected-error @+1 {{has incorrect types of operands: expected 'f32', but provided 'i32'}}
  spirv.SpecConstantComposite @c (@s, @s) : vector<2xf32>
}
// -----
// expected-error @+1 {{expected array length greater than 0}}
"test.holds"() {it = !spirv.array<0 x f32>} : () -> ()
// -----
// expected-error @+1 {{cannot use 'index' to compose SPIR-V types}}
"test.holds"() {it = !spirv.array<2 x index>} : () -> ()
// -----
// expected-error @+1 {{unknown storage class: Nowhere}}
"test.holds"() {it = !spirv.ptr<f32, Nowhere>} : () -> ()
// -----
// expected-error @+1 {{offset specification must be given for all members}}
"test.holds"() {it = !spirv.struct<(f32 [0], f32)>} : () -> ()
// -----
// expected-error @+1 {{recursive struct reference not nested in struct definition}}
"test.holds"() {it = !spirv.struct<lost>} : () -> ()
// -----
// expected-error @+1 {{matrix columns' elements must be of Float type, got 'i32'}}
"test.holds"() {it = !spirv.matrix<2 x vector<2xi32>>} : () -> ()
// -----
// expected-error @+1 {{unknown capability: Flight}}
"test.holds"() {it = #spirv.vce<v1.0, [Flight], []>} : () -> ()

// irkit-opt:

// expected-error@below {{struct without a body only allowed in a recursive struct}}
func.func private @f(!llvm.struct<"a">)

// -----

// expected-error@below {{identified type already used with a different body}}
func.func private @f(!llvm.struct<"a", (i32)>, !llvm.struct<"a", (i64)>)

// -----

// expected-error@below {{redeclaring defined struct as opaque}}
func.func private @f(!llvm.struct<"a", (i32)>, !llvm.struct<"a", opaque>)

// -----

// expected-error@below {{identifier already used for an enclosing struct}}
func.func private @f(!llvm.struct<"a", (struct<"a", (i32)>)>)

// -----

// expected-error@below {{only identified structs can be opaque}}
func.func private @f(!llvm.struct<opaque>)

// -----

// expected-error@below {{invalid LLVM structure element type: '!llvm.void'}}
func.func private @f(!llvm.struct<(void)>)

// -----

// expected-error@below {{invalid array element type: '!llvm.void'}}
func.func private @f(!llvm.array<2 x void>)

// -----

// expected-error@below {{invalid function argument type: '!llvm.void'}}
func.func private @f(!llvm.func<i32 (void)>)

// -----

// expected-error@below {{invalid function result type: '!llvm.label'}}
func.func private @f(!llvm.func<label ()>)

// -----

// expected-error@below {{custom op 'llvm.func' failed to construct function type: expected LLVM type for function arguments}}
llvm.func @f(index)

// -----

// expected-error@below {{custom op 'llvm.func' failed to construct function type: expected zero or one function result}}
llvm.func @f() -> (i32, i32)

// -----

// expected-error@below {{'llvm.func' op external functions must have 'external' or 'extern_weak' linkage}}
llvm.func internal @f()

// -----

// expected-error@below {{"llvm.noalias" attribute attached to non-pointer LLVM type}}
llvm.func @f(i32 {llvm.noalias})

// -----

// expected-error@below {{"llvm.align" should be an integer attribute}}
llvm.func @f(!llvm.ptr {llvm.align})

// -----

// expected-error@below {{"llvm.zeroext" attribute attached to non-integer LLVM type}}
llvm.func @f(f32 {llvm.zeroext})

// -----

// expected-error@below {{"llvm.byval" should be a type attribute}}
llvm.func @f(!llvm.ptr {llvm.byval})

// -----

// expected-error@below {{"llvm.readonly" is not a valid result attribute}}
llvm.func @f() -> (!llvm.ptr {llvm.readonly})

// -----

// expected-error@below {{no_inline and always_inline attributes are incompatible}}
llvm.func @f() attributes {no_inline, always_inline} { llvm.return }

// -----

// expected-error@below {{'llvm.func' op with optimize_none must also be no_inline}}
llvm.func @f() attributes {optimize_none} { llvm.return }

// -----

// expected-error@below {{expected comdat symbol}}
llvm.func @f() comdat(@a::@b) { llvm.return }

// -----

// expected-error@below {{'llvm.return' op expected 1 operand}}
// expected-note@below {{when returning from function}}
llvm.func @f() -> i32 { llvm.return }

// -----

// expected-error@below {{'llvm.return' op expected no operands}}
// expected-note@below {{when returning from function}}
llvm.func @f(%a: i32) { llvm.return %a : i32 }

// -----

// expected-error@below {{'llvm.return' op mismatching result types}}
// expected-note@below {{when returning from function}}
llvm.func @f(%a: i32) -> i8 { llvm.return %a : i32 }

// -----

// expected-error@below {{duplicate block tag '1' in the same function:}}
llvm.func @f() { llvm.blocktag <id = 1> llvm.blocktag <id = 1> llvm.return }

// -----

// expected-error@below {{'llvm.blockaddress' op expects an existing block label target in the referenced function}}
llvm.func @f() { %0 = llvm.blockaddress <function = @f, tag = <id = 1>> : !llvm.ptr llvm.return }

// -----

// expected-error@below {{'llvm.call' op 'g' does not reference a symbol in the current scope}}
llvm.func @f() { llvm.call @g() : () -> () llvm.return }

// -----

// expected-error@below {{'llvm.call' op incorrect number of operands (0) for callee (expecting: 1)}}
llvm.func @f(%a: i32) { llvm.call @f() : () -> () llvm.return }

// -----

// expected-error@below {{'llvm.call' op missing var_callee_type attribute for vararg call}}
llvm.func @f(%a: i32, ...) { llvm.call @f(%a) : (i32) -> () llvm.return }

// -----

// expected-error@below {{'llvm.call' op operand type mismatch for operand 1: 'i32' != 'i8'}}
llvm.func @f(%a: i32, %b: i8) { llvm.call @f(%a, %a) : (i32, i32) -> () llvm.return }

// -----

// expected-error@below {{'llvm.call' op calling function with void result must not produce values}}
llvm.func @f() { %0 = llvm.call @f() : () -> i32 llvm.return }

// -----

// expected-error@below {{'llvm.call' op indirect call expects a pointer as callee: 'i32'}}
llvm.func @f(%a: i32) { llvm.call %a() : i32, () -> () llvm.return }

// -----

// expected-error@below {{custom op 'llvm.call' expected indirect call to have 2 trailing types}}
llvm.func @f(%p: !llvm.ptr) { llvm.call %p() : () -> () llvm.return }

// -----

// expected-error@below {{'llvm.call' op 'f' does not reference a valid LLVM function or IFunc}}
func.func @f() { llvm.call @f() : () -> () return }

// -----

// expected-error@below {{first operation in unwind destination should be a llvm.landingpad operation}}
llvm.func @f() { llvm.invoke @f() to ^a unwind ^a : () -> () ^a: llvm.return }

// -----

// expected-error@below {{llvm.landingpad needs to be in a function with a personality}}
llvm.func @f() { %0 = llvm.landingpad cleanup : i32 llvm.return }

// -----

// expected-error@below {{'llvm.resume' should have a consistent input type inside a function}}
llvm.func @f(%a: i8) attributes {personality = @f} { %0 = llvm.landingpad cleanup : i32 llvm.resume %a : i8 }

// -----

// expected-error@below {{expects number of branch weights to match number of successors: 1 vs 2}}
llvm.func @f(%a: i32) { llvm.switch %a : i32, ^a [1: ^a] {branch_weights = array<i32: 1>} ^a: llvm.return }

// -----

// expected-error@below {{custom op 'llvm.icmp' 'less' is an incorrect value of the 'predicate' attribute}}
llvm.func @f(%a: i32) { %0 = llvm.icmp "less" %a, %a : i32 llvm.return }

// -----

// expected-error@below {{custom op 'llvm.extractvalue' position out of bounds: 1}}
llvm.func @f(%a: !llvm.array<1 x i8>) { %0 = llvm.extractvalue %a[1] : !llvm.array<1 x i8> llvm.return }

// -----

// expected-error@below {{'llvm.getelementptr' op expected index 1 indexing a struct to be constant}}
llvm.func @f(%p: !llvm.ptr, %a: i32) { %0 = llvm.getelementptr %p[0, %a] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)> llvm.return }

// -----

// expected-error@below {{'llvm.getelementptr' op 'inbounds_flag' cannot be used directly.}}
llvm.func @f(%p: !llvm.ptr) { %0 = llvm.getelementptr inbounds_flag %p[0] : (!llvm.ptr) -> !llvm.ptr, i8 llvm.return }

// -----

// expected-error@below {{'llvm.load' op expected alignment for atomic access}}
llvm.func @f(%p: !llvm.ptr) { %0 = llvm.load %p atomic acquire : !llvm.ptr -> i32 llvm.return }

// -----

// expected-error@below {{'llvm.load' op expected op to return a single LLVM pointer type}}
llvm.func @f(%p: !llvm.ptr) { %0 = llvm.load %p dereferenceable<bytes = 4> : !llvm.ptr -> i32 llvm.return }

// -----

// expected-error@below {{'llvm.atomicrmw' op expected LLVM IR floating point type for vector element}}
llvm.func @f(%p: !llvm.ptr, %v: vector<2xi8>) { %0 = llvm.atomicrmw fadd %p, %v monotonic : !llvm.ptr, vector<2xi8> llvm.return }

// -----

// expected-error@below {{'llvm.bitcast' op cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead}}
llvm.func @f(%p: !llvm.ptr) { %0 = llvm.bitcast %p : !llvm.ptr to !llvm.ptr<1> llvm.return }

// -----

// expected-error@below {{'llvm.shufflevector' op expected a splat operation for scalable vectors}}
llvm.func @f(%v: vector<[2]xi8>) { %0 = llvm.shufflevector %v, %v [0, 1] : vector<[2]xi8> llvm.return }

// -----

// expected-error@below {{'llvm.mlir.addressof' op must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'}}
llvm.func @f() { %0 = llvm.mlir.addressof @g : !llvm.ptr llvm.return }

// -----

// expected-error@below {{'llvm.mlir.addressof' op pointer address space must match address space of the referenced global or alias}}
llvm.mlir.global @g() : i32 llvm.func @f() { %0 = llvm.mlir.addressof @g : !llvm.ptr<1> llvm.return }

// -----

// expected-error@below {{custom op 'llvm.mlir.global' type can only be omitted for string globals}}
llvm.mlir.global @g(1 : i32)

// -----

// expected-error@below {{'llvm.mlir.global' op requires an i8 array type of the length equal to that of the string attribute}}
llvm.mlir.global @g("ab") : !llvm.array<3 x i8>

// -----

// expected-error@below {{'llvm.mlir.global' op expected zero value for 'common' linkage}}
llvm.mlir.global common @g(1 : i32) : i32

// -----

// expected-error@below {{'llvm.mlir.global' op initializer region cannot return void}}
llvm.mlir.global @g() : i32 { llvm.return }

// -----

// expected-error@below {{'llvm.mlir.global' op initializer region type 'i8' does not match global type 'i32'}}
llvm.mlir.global @g() : i32 { %0 = llvm.mlir.zero : i8 llvm.return %0 : i8 }

// -----

// expected-error@below {{'llvm.mlir.global' op cannot have both initializer value and region}}
llvm.mlir.global @g(1 : i8) : i8 { %0 = llvm.mlir.zero : i8 llvm.return %0 : i8 }

// -----

// expected-error@below {{ops with side effects not allowed in global initializers}}
llvm.mlir.global @g() : i8 { %0 = llvm.mlir.zero : !llvm.ptr %1 = llvm.load %0 : !llvm.ptr -> i8 llvm.return %1 : i8 }

// -----

// expected-error@below {{'llvm.mlir.alias' op initializer region must always return a pointer}}
llvm.mlir.alias @g : i8 { %0 = llvm.mlir.zero : i8 llvm.return %0 : i8 }

// -----

// expected-error@below {{only comdat selector symbols can appear in a comdat region}}
llvm.comdat @c { llvm.return }

// -----

// expected-error@below {{ctors, priorities, and data must have the same number of elements}}
llvm.mlir.global_ctors ctors = [@f], priorities = [], data = []

// -----

// expected-error@below {{'llvm.mlir.constant' op array attribute size does not match array type size in dimension 1: 1 vs. 2}}
%0 = llvm.mlir.constant([[[1]]]) : !llvm.array<1 x array<2 x struct<(i64)>>>

// -----

// expected-error@below {{'llvm.mlir.constant' op nested attribute for sub-array in dimension 0 at index 0 must be a zero, or undef, or array attribute}}
%0 = llvm.mlir.constant([1]) : !llvm.array<1 x array<2 x struct<(i64)>>>

// -----

// expected-error@below {{'llvm.mlir.constant' op for array with an array attribute must have a struct element type}}
%0 = llvm.mlir.constant([[1]]) : !llvm.array<1 x array<1 x i64>>

// -----

// expected-error@below {{'llvm.mlir.constant' op scalable vector type requires a splat attribute}}
%0 = llvm.mlir.constant(dense<[1, 2]> : vector<2xi8>) : vector<[2]xi8>

// -----

// expected-error@below {{'llvm.mlir.constant' op expected array type of 2 i8 elements for the string constant}}
%0 = llvm.mlir.constant("ab") : i32

// irkit-opt:

// expected-error @below {{'func.func' op symbol declaration cannot have public visibility}}
func.func @f()

// -----

// expected-error @below {{custom op 'func.func' expected non-empty function body}}
func.func private @f() {}

// -----

// expected-error @below {{redefinition of symbol named 'f'}}
// expected-note @below {{see existing symbol definition here}}
func.func nested @f() func.func private @f()

// -----

// expected-error @below {{'func.func' op entry block must have 1 arguments to match function signature}}
func.func @f(i32) { return }

// -----

// expected-error @below {{custom op 'func.func' expected SSA identifier}}
func.func @f(%a: i32, i32) { return }

// -----

// expected-error @below {{custom op 'func.func' expected type instead of SSA identifier}}
func.func @f(i32, %a: i32) { return }

// -----

// expected-error @below {{expected non-function type}}
func.func private @f(...)

// -----

// expected-error @below {{'func.func' op arguments may only have dialect attributes}}
func.func private @f(i32 {a})

// -----

// expected-error @below {{'func.func' op results may only have dialect attributes}}
func.func private @f() -> (i32 {a})

// -----

// expected-error @below {{custom op 'func.func' 'sym_name' is an inferred attribute and should not be specified in the explicit attribute dictionary}}
func.func private @f() attributes {sym_name = "a"}

// -----

// expected-error @below {{'func.func' op expects argument attribute array to have the same number of elements as the number of function arguments, got 1, but expected 0}}
func.func private @f() attributes {arg_attrs = [{}]}

// -----

// expected-error @below {{custom op 'func.func' expected valid '@'-identifier for symbol name}}
func.func private f()

// -----

// expected-error @below {{invalid block name in region with named arguments}}
func.func @f(%a: i1) { ^bb0: return }

// -----

// expected-error @below {{entry block of region may not have predecessors}}
func.func @f() { ^a: cf.br ^a }

// -----

// expected-error @below {{'func.func' op visibility expected to be one of ["public", "private", "nested"], but got "x"}}
"func.func"() <{sym_name="f", function_type=()->(), sym_visibility="x"}> ({}) : () -> ()

// -----

// expected-error @below {{'func.func' op attribute 'function_type' failed to satisfy constraint: type attribute of function type}}
"func.func"() <{sym_name="f", function_type=i32}> ({}) : () -> ()

// -----

// expected-error @below {{'func.func' op attribute 'sym_name' failed to satisfy constraint: string attribute}}
"func.func"() ({}) {sym_name=1, function_type=()->()} : () -> ()

// -----

// expected-error @below {{'func.func' op symbol's parent must have the SymbolTable trait}}
func.func @g() { func.func private @f() return }

// -----

// expected-error @below {{'func.call' op 'g' does not reference a valid function}}
func.func @f() { call @g() : () -> () return }

// -----

// expected-error @below {{custom op 'func.call' invalid kind of attribute specified}}
func.func @f() { call @g::@h() : () -> () return }

// -----

// expected-error @below {{'func.call' op incorrect number of results for callee}}
func.func @f() { %0 = call @f() : () -> i1 return }

// -----

// expected-error @below {{'func.call' op result type mismatch at index 0}}
// expected-note @below {{op result types: 'i1'}}
// expected-note @below {{function result types: 'i8'}}
func.func @f() -> i8 { %0 = call @f() : () -> i1 ub.unreachable }

// -----

// expected-error @below {{custom op 'func.call' invalid kind of type specified: expected builtin.function, but found 'i32'}}
func.func @f() { call @f() : i32 return }

// -----

// expected-error @below {{'func.constant' op reference to function with mismatched type}}
func.func @f() { %0 = constant @f : i32 return }

// -----

// expected-error @below {{custom op 'func.call_indirect' invalid kind of type specified: expected builtin.function, but found 'i32'}}
func.func @f(%a: i32) { call_indirect %a() : i32 return }

// -----

// expected-error @below {{'func.call_indirect' op failed to verify that callee result types match result types}}
func.func @f(%a: () -> ()) { %0 = "func.call_indirect"(%a) : (() -> ()) -> i1 return }

// -----

// expected-error @below {{'func.call_indirect' op failed to verify that callee input types match argument types}}
func.func @f(%a: (i1) -> ()) { "func.call_indirect"(%a) : ((i1) -> ()) -> () return }

// irkit-opt:

"user.op"() {a = affine_map<(mod, i32) -> (mod mod 2, i32)>} : () -> ()
"user.op"() {a = affine_set<(d0) : ()>} : () -> ()
"user.op"() {a = affine_set<(d0)[s0] : (d0 <= s0, d0 == 3, 1 >= d0)>} : () -> ()
// expect:
#map = affine_map<(d0, d1) -> (d0 mod 2, d1)>
#set = affine_set<(d0) : (0 == 0)>
#set1 = affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 - 3 == 0, -d0 + 1 >= 0)>
"user.op"() {a = #map} : () -> ()
"user.op"() {a = #set} : () -> ()
"user.op"() {a = #set1} : () -> ()

// -----

// expected-error @below {{expected '<' in affine map}}
"user.op"() {a = affine_map} : () -> ()

// -----

// expected-error @below {{expected '<' in integer set}}
"user.op"() {a = affine_set} : () -> ()

// -----

// expected-error @below {{non-affine expression: at least one of the multiply operands has to be either a constant or symbolic}}
"user.op"() {a = affine_map<(d0) -> (d0 * d0)>} : () -> ()

// -----

// expected-error @below {{use of undeclared identifier}}
"user.op"() {a = affine_map<(d0) -> (d1)>} : () -> ()

// -----

// expected-error @below {{missing right operand of binary operator}}
"user.op"() {a = affine_map<(d0) -> (d0 +)>} : () -> ()

// -----

// expected-error @below {{missing left operand of binary operator}}
"user.op"() {a = affine_map<(d0) -> (+ d0)>} : () -> ()

// -----

// expected-error @below {{no expression inside parentheses}}
"user.op"() {a = affine_map<(d0) -> (())>} : () -> ()

// -----

// expected-error @below {{expected ')'}}
"user.op"() {a = affine_map<(d0) -> ((d0>} : () -> ()

// -----

// expected-error @below {{expected ')' in affine map range}}
"user.op"() {a = affine_map<(d0) -> (d0 d0)>} : () -> ()

// -----

// expected-error @below {{unexpected ssa identifier}}
"user.op"() {a = affine_map<(d0) -> (%a)>} : () -> ()

// -----

// expected-error @below {{expected affine expression}}
"user.op"() {a = affine_map<(d0) -> (1.0)>} : () -> ()

// -----

// expected-error @below {{expected '(' in affine map range}}
"user.op"() {a = affine_map<(d0) -> d0>} : () -> ()

// -----

// expected-error @below {{redefinition of identifier 'd0'}}
"user.op"() {a = affine_map<(d0, d0) -> ()>} : () -> ()

// -----

// expected-error @below {{expected bare identifier}}
"user.op"() {a = affine_map<(1) -> ()>} : () -> ()

// -----

// expected-error @below {{expected '(' in dimensional identifier list}}
"user.op"() {a = affine_map<d0 -> ()>} : () -> ()

// -----

// expected-error @below {{expected '->' or ':'}}
"user.op"() {a = affine_map<(d0) (d0)>} : () -> ()

// -----

// expected-error @below {{expected '>' in affine map}}
"user.op"() {a = affine_map<(d0) -> (d0)} : () -> ()

// -----

// expected-error @below {{expected AffineMap, but got IntegerSet}}
"user.op"() {a = affine_map<(d0) : (d0 >= 0)>} : () -> ()

// -----

// expected-error @below {{constant too large for index}}
"user.op"() {a = affine_map<(d0) -> (9223372036854775808, -9223372036854775808)>} : () -> ()

// -----

// expected-error @below {{expected IntegerSet, but got AffineMap}}
"user.op"() {a = affine_set<(d0) -> (d0)>} : () -> ()

// -----

// expected-error @below {{expected '== affine-expr' or '>= affine-expr' at end of affine constraint}}
"user.op"() {a = affine_set<(d0) : (d0 > 0)>} : () -> ()

// irkit-opt:

"user.op"() {a = array<i1: true, false>} : () -> ()
"user.op"() {a = array<i8: 255, -128>} : () -> ()
"user.op"() {a = array<ui8: 255, -1>} : () -> ()
"user.op"() {a = array<f32: 1.0, 0x7FC00000>} : () -> ()
"user.op"() {a = array<ui1: true>} : () -> ()
"user.op"() {a = array<i0>} : () -> ()
"user.op"() {a = array<f80: 1.0>} : () -> ()
"user.op"() {a = dense<> : tensor<0xi32>} : () -> ()
"user.op"() {a = dense<[]> : tensor<0xi32>} : () -> ()
"user.op"() {a = dense<[[], []]> : tensor<2x0xi32>} : () -> ()
"user.op"() {a = dense<1> : tensor<0xi32>} : () -> ()
"user.op"() {a = dense<1> : memref<2xi32>} : () -> ()
"user.op"() {a = dense<[true, 0, 1]> : tensor<3xi1>} : () -> ()
"user.op"() {a = dense<[1, 0]> : tensor<2xui1>} : () -> ()
"user.op"() {a = dense<[-1, 0]> : tensor<2xsi1>} : () -> ()
"user.op"() {a = dense<"0x"> : tensor<0xi8>} : () -> ()
"user.op"() {a = dense<"0x01"> : tensor<4xi8>} : () -> ()
"user.op"() {a = dense<"0x05"> : tensor<4xi1>} : () -> ()
"user.op"() {a = dense<"0x01"> : tensor<1xi1>} : () -> ()
"user.op"() {a = dense<"0x0F"> : tensor<4xi1>} : () -> ()
"user.op"() {a = dense<"0xFF"> : tensor<40xi1>} : () -> ()
"user.op"() {a = dense<"0x05"> : tensor<4xui1>} : () -> ()
"user.op"() {a = dense<"0x0F01"> : tensor<2xi4>} : () -> ()
"user.op"() {a = dense<"0x00FC01"> : tensor<1xtf32>} : () -> ()
"user.op"() {a = dense<"0x0100"> : tensor<1xcomplex<i1>>} : () -> ()
"user.op"() {a = dense<(true, false)> : tensor<2xcomplex<i1>>} : () -> ()
"user.op"() {a = dense<(1, 2)> : tensor<2xcomplex<i8>>} : () -> ()
"user.op"() {a = dense<[(1.0, 2.0), (0.5, -0.0)]> : tensor<2xcomplex<f16>>} : () -> ()
"user.op"() {a = dense<["a", "b"]> : tensor<2x!foo.s>} : () -> ()
"user.op"() {a = dense<"a"> : tensor<2x!foo.s>} : () -> ()
"user.op"() {a = dense<> : tensor<0x!foo.s>} : () -> ()
"user.op"() {a = dense<1> : tensor<1000000000x1000000000xi32>} : () -> ()
"user.op"() {a = dense<[1, 2]> : vector<[2]xi32>} : () -> ()
"user.op"() {a = sparse<> : tensor<2xi32>} : () -> ()
"user.op"() {a = sparse<0, 1> : tensor<2xi32>} : () -> ()
"user.op"() {a = sparse<[0, 1], 1> : tensor<2xi32>} : () -> ()
"user.op"() {a = sparse<[[0, 0]], [1]> : tensor<2x2xi32>} : () -> ()
"user.op"() {a = sparse<[[0, 1], [1, 1]], [1, 1]> : tensor<2x2xi32>} : () -> ()
"user.op"() {a = sparse<[[0, 1]], ["a"]> : tensor<2x2x!foo.s>} : () -> ()
"user.op"() {a = sparse<[[0, 1]], "0x01000000"> : tensor<2x2xi32>} : () -> ()
"user.op"() {a = sparse<[], []> : tensor<2xi32>} : () -> ()
"user.op"() {a = sparse<[[]], [1]> : tensor<i32>} : () -> ()
"user.op"() {a = dense_resource<a> : tensor<2xi32>} : () -> ()
"user.op"() {a = dense_resource<"a b"> : tensor<?xi32>} : () -> ()
// expect:
"user.op"() {a = array<i1: true, false>} : () -> ()
"user.op"() {a = array<i8: -1, -128>} : () -> ()
"user.op"() {a = array<ui8: 255, 255>} : () -> ()
"user.op"() {a = array<f32: 1.000000e+00, 0x7FC00000>} : () -> ()
"user.op"() {a = array<ui1: true>} : () -> ()
"user.op"() {a = array<i0>} : () -> ()
"user.op"() {a = array<f80: 1.000000e+00>} : () -> ()
"user.op"() {a = dense<> : tensor<0xi32>} : () -> ()
"user.op"() {a = dense<> : tensor<0xi32>} : () -> ()
"user.op"() {a = dense<> : tensor<2x0xi32>} : () -> ()
"user.op"() {a = dense<1> : tensor<0xi32>} : () -> ()
"user.op"() {a = dense<1> : memref<2xi32>} : () -> ()
"user.op"() {a = dense<[true, false, true]> : tensor<3xi1>} : () -> ()
"user.op"() {a = dense<[true, false]> : tensor<2xui1>} : () -> ()
"user.op"() {a = dense<[true, false]> : tensor<2xsi1>} : () -> ()
"user.op"() {a = dense<> : tensor<0xi8>} : () -> ()
"user.op"() {a = dense<1> : tensor<4xi8>} : () -> ()
"user.op"() {a = dense<[true, false, true, false]> : tensor<4xi1>} : () -> ()
"user.op"() {a = dense<true> : tensor<1xi1>} : () -> ()
"user.op"() {a = dense<true> : tensor<4xi1>} : () -> ()
"user.op"() {a = dense<true> : tensor<40xi1>} : () -> ()
"user.op"() {a = dense<[true, false, true, false]> : tensor<4xui1>} : () -> ()
"user.op"() {a = dense<[-1, 1]> : tensor<2xi4>} : () -> ()
"user.op"() {a = dense<1.000000e+00> : tensor<1xtf32>} : () -> ()
"user.op"() {a = dense<(true,false)> : tensor<1xcomplex<i1>>} : () -> ()
"user.op"() {a = dense<(true,false)> : tensor<2xcomplex<i1>>} : () -> ()
"user.op"() {a = dense<(1,2)> : tensor<2xcomplex<i8>>} : () -> ()
"user.op"() {a = dense<[(1.000000e+00,2.000000e+00), (5.000000e-01,-0.000000e+00)]> : tensor<2xcomplex<f16>>} : () -> ()
"user.op"() {a = dense<["a", "b"]> : tensor<2x!foo.s>} : () -> ()
"user.op"() {a = dense<"a"> : tensor<2x!foo.s>} : () -> ()
"user.op"() {a = dense<> : tensor<0x!foo.s>} : () -> ()
"user.op"() {a = dense<1> : tensor<1000000000x1000000000xi32>} : () -> ()
"user.op"() {a = dense<[1, 2]> : vector<[2]xi32>} : () -> ()
"user.op"() {a = sparse<> : tensor<2xi32>} : () -> ()
"user.op"() {a = sparse<0, 1> : tensor<2xi32>} : () -> ()
"user.op"() {a = sparse<[0, 1], 1> : tensor<2xi32>} : () -> ()
"user.op"() {a = sparse<0, 1> : tensor<2x2xi32>} : () -> ()
"user.op"() {a = sparse<[[0, 1], [1, 1]], 1> : tensor<2x2xi32>} : () -> ()
"user.op"() {a = sparse<[[0, 1]], "a"> : tensor<2x2x!foo.s>} : () -> ()
"user.op"() {a = sparse<[[0, 1]], 1> : tensor<2x2xi32>} : () -> ()
"user.op"() {a = sparse<> : tensor<2xi32>} : () -> ()
"user.op"() {a = sparse<> : tensor<i32>} : () -> ()
"user.op"() {a = dense_resource<a> : tensor<2xi32>} : () -> ()
"user.op"() {a = dense_resource<"a b"> : tensor<?xi32>} : () -> ()

// -----

// expected-error @below {{expected 'true' or 'false' values for i1 type}}
"user.op"() {a = array<i1: 1>} : () -> ()

// -----

// expected-error @below {{expected i1 type for 'true' or 'false' values}}
"user.op"() {a = array<i8: true>} : () -> ()

// -----

// expected-error @below {{integer constant out of range}}
"user.op"() {a = array<si8: 200>} : () -> ()

// -----

// expected-error @below {{expected integer literal}}
"user.op"() {a = array<i32: 1.0>} : () -> ()

// -----

// expected-error @below {{unexpected decimal integer literal for a floating point value}}
// expected-note @below {{add a trailing dot to make the literal a float}}
"user.op"() {a = array<f32: 1>} : () -> ()

// -----

// expected-error @below {{expected floating point literal}}
"user.op"() {a = array<f32: true>} : () -> ()

// -----

// expected-error @below {{element type bitwidth must be a multiple of 8}}
"user.op"() {a = array<i4: 1>} : () -> ()

// -----

// expected-error @below {{expected ':' after dense array type}}
"user.op"() {a = array<i32 1>} : () -> ()

// -----

// expected-error @below {{expected '>' to close an array attribute}}
"user.op"() {a = array<i32: 1} : () -> ()

// -----

// expected-error @below {{expected integer or float type, got: 'vector<2xi32>'}}
"user.op"() {a = array<vector<2xi32>>} : () -> ()

// -----

// expected-error @below {{parsed zero elements, but type ('tensor<1xi32>') expected at least 1}}
"user.op"() {a = dense<> : tensor<1xi32>} : () -> ()

// -----

// expected-error @below {{inferred shape of elements literal ([1]) does not match type ([2])}}
"user.op"() {a = dense<[1]> : tensor<2xi32>} : () -> ()

// -----

// expected-error @below {{tensor literal is invalid; ranks are not consistent between elements}}
"user.op"() {a = dense<[1, [2]]> : tensor<2xi32>} : () -> ()

// -----

// expected-error @below {{elements literal type must have static shape}}
"user.op"() {a = dense<1> : tensor<?xi32>} : () -> ()

// -----

// expected-error @below {{elements literal must be a shaped type}}
"user.op"() {a = dense<1> : i32} : () -> ()

// -----

// expected-error @below {{expected ':'}}
"user.op"() {a = dense<1>} : () -> ()

// -----

// expected-error @below {{expected '>'}}
"user.op"() {a = dense<1 : tensor<i32>} : () -> ()

// -----

// expected-error @below {{expected integer elements, but parsed floating-point}}
"user.op"() {a = dense<1.0> : tensor<2xi32>} : () -> ()

// -----

// expected-error @below {{expected integer or floating point literal}}
"user.op"() {a = dense<-true> : tensor<2xi1>} : () -> ()

// -----

// expected-error @below {{expected unsigned integer elements, but parsed negative value}}
"user.op"() {a = dense<-1> : tensor<2xui8>} : () -> ()

// -----

// expected-error @below {{integer constant out of range for type}}
"user.op"() {a = dense<300> : tensor<2xi8>} : () -> ()

// -----

// expected-error @below {{expected string containing hex digits starting with `0x`}}
"user.op"() {a = dense<"a"> : tensor<1xi8>} : () -> ()

// -----

// expected-error @below {{elements hex data size is invalid for provided type: 'tensor<4xi8>'}}
"user.op"() {a = dense<"0x0102"> : tensor<4xi8>} : () -> ()

// -----

// expected-error @below {{elements hex data size is invalid for provided type: 'tensor<1xtf32>'}}
"user.op"() {a = dense<"0x00FC0100"> : tensor<1xtf32>} : () -> ()

// -----

// expected-error @below {{parsed 1 elements, but type ('complex<i8>') expected 2 elements}}
"user.op"() {a = dense<1> : tensor<2xcomplex<i8>>} : () -> ()

// -----

// expected-error @below {{parsed 2 elements, but type ('tensor<2xcomplex<i8>>') expected 4 elements}}
"user.op"() {a = dense<[1, 2]> : tensor<2xcomplex<i8>>} : () -> ()

// -----

// expected-error @below {{expected ',' between complex elements}}
"user.op"() {a = dense<(1 2)> : tensor<2xcomplex<i8>>} : () -> ()

// -----

// expected-error @below {{expected string token, got 1}}
"user.op"() {a = dense<1> : tensor<2x!foo.s>} : () -> ()

// -----

// expected-error @below {{expected element literal of primitive type}}
"user.op"() {a = dense<a> : tensor<2xi32>} : () -> ()

// -----

// expected-error @below {{expected ']'}}
"user.op"() {a = dense<[1 2]> : tensor<2xi32>} : () -> ()

// -----

// expected-error @below {{sparse index #0 is not contained within the value shape, with index=[0, 2], and type='tensor<2x2xi32>'}}
"user.op"() {a = sparse<[[0, 2]], [1]> : tensor<2x2xi32>} : () -> ()

// -----

// expected-error @below {{expected shape ([2, 2]); inferred shape of indices literal ([1, 1]); inferred shape of values literal ([1])}}
"user.op"() {a = sparse<[[0]], [1]> : tensor<2x2xi32>} : () -> ()

// -----

// expected-error @below {{expected 1-d tensor for sparse element values}}
"user.op"() {a = sparse<[[0, 1]], [[1]]> : tensor<2x2xi32>} : () -> ()

// -----

// expected-error @below {{expected ','}}
"user.op"() {a = sparse<1> : tensor<2xi32>} : () -> ()

// -----

// expected-error @below {{`dense_resource` expected a shaped type}}
"user.op"() {a = dense_resource<a> : i32} : () -> ()

// -----

// expected-error @below {{expected identifier key for 'resource' entry}}
"user.op"() {a = dense_resource<> : i32} : () -> ()

// -----

// expected-error @below {{expected '<' after 'dense_resource'}}
"user.op"() {a = dense_resource} : () -> ()

// -----

// expected-error @below {{expected '<' after 'dense'}}
"user.op"() {a = dense} : () -> ()

// -----

// expected-error @below {{Expected '<' after 'sparse'}}
"user.op"() {a = sparse} : () -> ()

// -----

// expected-error @below {{expected '<' after 'array'}}
"user.op"() {a = array} : () -> ()

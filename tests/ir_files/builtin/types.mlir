// irkit-opt:

"user.op"() {a = i0} : () -> ()
"user.op"() {a = si1} : () -> ()
"user.op"() {a = i007} : () -> ()
"user.op"() {a = vector<[4]x[2]xi1>} : () -> ()
"user.op"() {a = tensor<4 x ? x f32>} : () -> ()
"user.op"() {a = tensor<0xf32>} : () -> ()
"user.op"() {a = tensor<0x0xi1>} : () -> ()
"user.op"() {a = tensor<4xf32, 1>} : () -> ()
"user.op"() {a = tensor<4xf32,>} : () -> ()
"user.op"() {a = memref<4xf32, 0>} : () -> ()
"user.op"() {a = memref<4xf32, 1 : i32>} : () -> ()
"user.op"() {a = memref<4xf32, true>} : () -> ()
"user.op"() {a = memref<4xf32, false>} : () -> ()
"user.op"() {a = memref<4xf32, "a">} : () -> ()
"user.op"() {a = memref<4xf32, {a}>} : () -> ()
"user.op"() {a = memref<4xf32, strided<[1]>>} : () -> ()
"user.op"() {a = memref<4xf32, strided<[0], offset: -1>>} : () -> ()
"user.op"() {a = memref<4xf32, affine_map<(d0)[s0]->(d0)>>} : () -> ()
"user.op"() {a = memref<4xf32, affine_map<(d0)->(d0)>, affine_map<(d0)->(d0+1)>>} : () -> ()
"user.op"() {a = memref<f32, affine_map<()->()>>} : () -> ()
"user.op"() {a = memref<f32, affine_map<()->(0)>>} : () -> ()
"user.op"() {a = complex<i1>} : () -> ()
"user.op"() {a = (i32) -> (() -> ())} : () -> ()
// expect:
#map = affine_map<(d0) -> (d0 + 1)>
#map1 = affine_map<() -> (0)>
"user.op"() {a = i0} : () -> ()
"user.op"() {a = si1} : () -> ()
"user.op"() {a = i7} : () -> ()
"user.op"() {a = vector<[4]x[2]xi1>} : () -> ()
"user.op"() {a = tensor<4x?xf32>} : () -> ()
"user.op"() {a = tensor<0xf32>} : () -> ()
"user.op"() {a = tensor<0x0xi1>} : () -> ()
"user.op"() {a = tensor<4xf32, 1 : i64>} : () -> ()
"user.op"() {a = tensor<4xf32>} : () -> ()
"user.op"() {a = memref<4xf32>} : () -> ()
"user.op"() {a = memref<4xf32, 1 : i32>} : () -> ()
"user.op"() {a = memref<4xf32, true>} : () -> ()
"user.op"() {a = memref<4xf32>} : () -> ()
"user.op"() {a = memref<4xf32, "a">} : () -> ()
"user.op"() {a = memref<4xf32, {a}>} : () -> ()
"user.op"() {a = memref<4xf32, strided<[1]>>} : () -> ()
"user.op"() {a = memref<4xf32, strided<[0], offset: -1>>} : () -> ()
"user.op"() {a = memref<4xf32>} : () -> ()
"user.op"() {a = memref<4xf32, #map>} : () -> ()
"user.op"() {a = memref<f32>} : () -> ()
"user.op"() {a = memref<f32, #map1>} : () -> ()
"user.op"() {a = complex<i1>} : () -> ()
"user.op"() {a = (i32) -> (() -> ())} : () -> ()

// -----

// expected-error @below {{integer bitwidth is limited to 16777215 bits}}
"user.op"() {a = i16777216} : () -> ()

// -----

// expected-error @below {{vector types must have positive constant sizes but got 0}}
"user.op"() {a = vector<0xf32>} : () -> ()

// -----

// expected-error @below {{vector types must have positive constant sizes but got 0, 4}}
"user.op"() {a = vector<0x4xf32>} : () -> ()

// -----

// expected-error @below {{expected non-function type}}
"user.op"() {a = vector<?xf32>} : () -> ()

// -----

// expected-error @below {{missing ']' closing scalable dimension}}
"user.op"() {a = vector<[4xf32>} : () -> ()

// -----

// expected-error @below {{invalid dimension}}
"user.op"() {a = vector<[?]xf32>} : () -> ()

// -----

// expected-error @below {{expected 'x' in dimension list}}
"user.op"() {a = vector<4>} : () -> ()

// -----

// expected-error @below {{failed to verify 'elementType': VectorElementTypeInterface instance}}
"user.op"() {a = vector<4xvector<4xf32>>} : () -> ()

// -----

// expected-error @below {{expected '>' in vector type}}
"user.op"() {a = vector<f32} : () -> ()

// -----

// expected-error @below {{expected '<' in vector type}}
"user.op"() {a = vector f32} : () -> ()

// -----

// expected-error @below {{cannot apply encoding to unranked tensor}}
"user.op"() {a = tensor<*xf32, 1>} : () -> ()

// -----

// expected-error @below {{invalid tensor element type}}
"user.op"() {a = tensor<4xnone>} : () -> ()

// -----

// expected-error @below {{expected '>' in tensor type}}
"user.op"() {a = tensor<4xf32} : () -> ()

// -----

// expected-error @below {{multiple memory spaces specified in memref type}}
"user.op"() {a = memref<4xf32, 1, 2>} : () -> ()

// -----

// expected-error @below {{unsupported memory space Attribute}}
"user.op"() {a = memref<4xf32, 1.0>} : () -> ()

// -----

// expected-error @below {{invalid memref element type}}
"user.op"() {a = memref<4xtuple<>>} : () -> ()

// -----

// expected-error @below {{expected ',' or '>' in memref type}}
"user.op"() {a = memref<4xf32 1>} : () -> ()

// -----

// expected-error @below {{expected list element}}
"user.op"() {a = memref<4xf32,>} : () -> ()

// -----

// expected-error @below {{cannot have affine map for unranked memref type}}
"user.op"() {a = memref<*xf32, strided<[]>>} : () -> ()

// -----

// expected-error @below {{expected the number of strides to match the rank}}
"user.op"() {a = memref<4xf32, strided<[1,2]>>} : () -> ()

// -----

// expected-error @below {{expected memory space to be last in memref type}}
"user.op"() {a = memref<4xf32, 1, strided<[1]>>} : () -> ()

// -----

// expected-error @below {{expected ','}}
"user.op"() {a = strided<[1] offset: 1>} : () -> ()

// -----

// expected-error @below {{expected 'offset' after comma}}
"user.op"() {a = strided<[1], 1>} : () -> ()

// -----

// expected-error @below {{expected '['}}
"user.op"() {a = strided<1>} : () -> ()

// -----

// expected-error @below {{expected ']'}}
"user.op"() {a = strided<[1>} : () -> ()

// -----

// expected-error @below {{expected a 64-bit signed integer or '?'}}
"user.op"() {a = strided<[a]>} : () -> ()

// -----

// expected-error @below {{expected ':' after 'offset'}}
"user.op"() {a = strided<[1], offset 1>} : () -> ()

// -----

// expected-error @below {{expected '<' after 'strided'}}
"user.op"() {a = strided[1]} : () -> ()

// -----

// expected-error @below {{invalid element type for complex}}
"user.op"() {a = complex<index>} : () -> ()

// -----

// expected-error @below {{expected '>' in complex type}}
"user.op"() {a = complex<f32} : () -> ()

// -----

// expected-error @below {{expected '>' in tuple type}}
"user.op"() {a = tuple<i32} : () -> ()

// -----

// expected-error @below {{expected '<' in tuple type}}
"user.op"() {a = tuple} : () -> ()

// -----

// expected-error @below {{expected '->' in function type}}
"user.op"() {a = (i32) i32} : () -> ()

// -----

// expected-error @below {{expected ')'}}
"user.op"() {a = (i32 -> i32} : () -> ()

// -----

// expected-error @below {{expected '}' in attribute dictionary}}
"user.op"() {a = () -> () -> ()} : () -> ()

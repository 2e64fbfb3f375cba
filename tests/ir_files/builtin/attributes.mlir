// irkit-opt:

"user.op"() {a = 0 : i0} : () -> ()
"user.op"() {a = -0.0} : () -> ()
"user.op"() {a = 255 : i8} : () -> ()
"user.op"() {a = -1 : si1} : () -> ()
"user.op"() {a = 1 : ui1} : () -> ()
"user.op"() {a = -1 : i1} : () -> ()
"user.op"() {a = 18446744073709551615} : () -> ()
"user.op"() {a = 0x10 : i8} : () -> ()
"user.op"() {a = 0x7FF0000000000000 : f64} : () -> ()
"user.op"() {a = [0x7FF0000000000000 : f64, 1.0, 1, 1 : i32, [1], {a = 1}]} : () -> ()
"user.op"() {a = 1. : f16} : () -> ()
"user.op"() {a = 1.0e400} : () -> ()
"user.op"() {a = 1.0e40 : f32} : () -> ()
"user.op"() {a = 1.0e400 : f128} : () -> ()
"user.op"() {a = 0.1 : f128} : () -> ()
"user.op"() {a = 0.1 : f80} : () -> ()
"user.op"() {a = 100.0 : f4E2M1FN} : () -> ()
"user.op"() {a = 1000.0 : f8E4M3FN} : () -> ()
"user.op"() {a = 0.0 : f8E8M0FNU} : () -> ()
"user.op"() {a = 3.0 : f8E8M0FNU} : () -> ()
"user.op"() {a = 1.5 : f8E8M0FNU} : () -> ()
"user.op"() {a = "a" : i32} : () -> ()
"user.op"() {a = "é\n\t\00\"\\"} : () -> ()
"user.op"() {a = @a::@b::@"c d"} : () -> ()
"user.op"() {a = {i32 = 1, "a b", "é", z, Z}} : () -> ()
"user.op"() {a = {a.b$ = unit}} : () -> ()
"user.op"() {a = [distinct[3]<1>, distinct[1]<>, distinct[3]<1>, distinct[7]<unit>, distinct[9]<distinct[1]<>>]} : () -> ()
// expect:
#distinct = distinct[0]<1 : i64>
#distinct1 = distinct[1]<distinct[2]<>>
"user.op"() {a = 0 : i0} : () -> ()
"user.op"() {a = -0.000000e+00 : f64} : () -> ()
"user.op"() {a = -1 : i8} : () -> ()
"user.op"() {a = -1 : si1} : () -> ()
"user.op"() {a = 1 : ui1} : () -> ()
"user.op"() {a = true} : () -> ()
"user.op"() {a = -1 : i64} : () -> ()
"user.op"() {a = 16 : i8} : () -> ()
"user.op"() {a = 0x7FF0000000000000 : f64} : () -> ()
"user.op"() {a = [0x7FF0000000000000 : f64, 1.000000e+00, 1, 1 : i32, [1], {a = 1 : i64}]} : () -> ()
"user.op"() {a = 1.000000e+00 : f16} : () -> ()
"user.op"() {a = 0x7FF0000000000000 : f64} : () -> ()
"user.op"() {a = 0x7F800000 : f32} : () -> ()
"user.op"() {a = 0x7FFF0000000000000000000000000000 : f128} : () -> ()
"user.op"() {a = 0.100000000000000005551115123125782702 : f128} : () -> ()
"user.op"() {a = 0.100000000000000005551 : f80} : () -> ()
"user.op"() {a = 6.000000e+00 : f4E2M1FN} : () -> ()
"user.op"() {a = 0x7F : f8E4M3FN} : () -> ()
"user.op"() {a = 5.877470e-39 : f8E8M0FNU} : () -> ()
"user.op"() {a = 4.000000e+00 : f8E8M0FNU} : () -> ()
"user.op"() {a = 2.000000e+00 : f8E8M0FNU} : () -> ()
"user.op"() {a = "a" : i32} : () -> ()
"user.op"() {a = "\C3\A9\0A\09\00\22\\"} : () -> ()
"user.op"() {a = @a::@b::@"c d"} : () -> ()
"user.op"() {a = {Z, "a b", i32 = 1 : i64, z, "\C3\A9"}} : () -> ()
"user.op"() {a = {a.b$}} : () -> ()
"user.op"() {a = [#distinct, distinct[2]<>, #distinct, distinct[3]<>, #distinct1]} : () -> ()

// -----

// expected-error @below {{integer constant out of range for attribute}}
"user.op"() {a = 1 : i0} : () -> ()

// -----

// expected-error @below {{unexpected decimal integer literal for a floating point value}}
// expected-note @below {{add a trailing dot to make the literal a float}}
"user.op"() {a = 1 : f32} : () -> ()

// -----

// expected-error @below {{floating point value not valid for specified type}}
"user.op"() {a = 1.0 : i32} : () -> ()

// -----

// expected-error @below {{expected '}' in attribute dictionary}}
"user.op"() {a = 1e5} : () -> ()

// -----

// expected-error @below {{hexadecimal float literal should not have a leading minus}}
"user.op"() {a = -0x1 : f32} : () -> ()

// -----

// expected-error @below {{hexadecimal float constant out of range for type}}
"user.op"() {a = 0x1FFFF : f16} : () -> ()

// -----

// expected-error @below {{integer literal not valid for specified type}}
"user.op"() {a = 1 : none} : () -> ()

// -----

// expected-error @below {{expected constant integer or floating point value}}
"user.op"() {a = - a} : () -> ()

// -----

// expected-error @below {{unknown escape in string literal}}
"user.op"() {a = "a\q"} : () -> ()

// -----

// expected-error @below {{expected '"' in string literal}}
"user.op"() {a = "abc} : () -> ()

// -----

// expected-error @below {{expected nested symbol reference identifier}}
"user.op"() {a = @a::b} : () -> ()

// -----

// expected-error @below {{@ identifier expected to start with letter or '_'}}
"user.op"() {a = @1} : () -> ()

// -----

// expected-error @below {{expected attribute value}}
"user.op"() {a = [1,]} : () -> ()

// -----

// expected-error @below {{expected ',' or ']'}}
"user.op"() {a = [1 2]} : () -> ()

// -----

// expected-error @below {{duplicate key 'a' in dictionary attribute}}
"user.op"() {a = {a, a}} : () -> ()

// -----

// expected-error @below {{expected valid attribute name}}
"user.op"() {a = {"" = 1}} : () -> ()

// -----

// expected-error @below {{expected attribute name}}
"user.op"() {a = {1 = 1}} : () -> ()

// -----

// expected-error @below {{expected '[' after 'distinct'}}
"user.op"() {a = distinct} : () -> ()

// -----

// expected-error @below {{referenced attribute does not match previous definition: 1 : i64}}
"user.op"() {a = [distinct[0]<1>, distinct[0]<2>]} : () -> ()

// -----

// expected-error @below {{expected distinct ID}}
"user.op"() {a = distinct[-1]<>} : () -> ()

// -----

// expected-error @below {{expected an unsigned 64-bit integer}}
"user.op"() {a = distinct[99999999999999999999]<>} : () -> ()

// -----

// expected-error @below {{expected '<' after distinct ID}}
"user.op"() {a = distinct[0]} : () -> ()

// -----

// expected-error @below {{expected ']' to close distinct ID}}
"user.op"() {a = distinct[0<>} : () -> ()

// -----

// expected-error @below {{expected '>' to close distinct attribute}}
"user.op"() {a = distinct[0]<1} : () -> ()

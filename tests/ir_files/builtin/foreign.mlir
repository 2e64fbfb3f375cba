// irkit-opt:

"user.op"() {a = #foo<bar>} : () -> ()
"user.op"() {a = #foo<"bar">} : () -> ()
"user.op"() {a = #foo<bar baz>} : () -> ()
"user.op"() {a = #foo<>} : () -> ()
"user.op"() {a = #foo.bar<a -> b, (c), {d}, [e], "f>"> : i32} : () -> ()
"user.op"() {a = #foo.bar-baz} : () -> ()
"user.op"() {a = #foo.1} : () -> ()
"user.op"() {a = #foo.} : () -> ()
"user.op"() {a = !foo<bar<1>>} : () -> ()
"user.op"() {a = !foo<_a>} : () -> ()
"user.op"() {a = #arith.fastmath<nnan, ninf>} : () -> ()
"user.op"() {a = #arith.fastmath<none, fast>} : () -> ()
"user.op"() {a = #arith<fastmath<fast>>} : () -> ()
"user.op"() {a = #arith.overflow<nuw, nsw>} : () -> ()
"user.op"() {a = #ub.poison} : () -> ()
// expect:
"user.op"() {a = #foo.bar} : () -> ()
"user.op"() {a = #foo<"bar">} : () -> ()
"user.op"() {a = #foo<bar baz>} : () -> ()
"user.op"() {a = #foo<>} : () -> ()
"user.op"() {a = #foo.bar<a -> b, (c), {d}, [e], "f>"> : i32} : () -> ()
"user.op"() {a = #foo<bar-baz>} : () -> ()
"user.op"() {a = #foo<1>} : () -> ()
"user.op"() {a = #foo<>} : () -> ()
"user.op"() {a = !foo.bar<1>} : () -> ()
"user.op"() {a = !foo<_a>} : () -> ()
"user.op"() {a = #arith.fastmath<nnan,ninf>} : () -> ()
"user.op"() {a = #arith.fastmath<fast>} : () -> ()
"user.op"() {a = #arith.fastmath<fast>} : () -> ()
"user.op"() {a = #arith.overflow<nsw, nuw>} : () -> ()
"user.op"() {a = #ub.poison} : () -> ()

// -----

// expected-error @below {{undefined symbol alias id 'foo'}}
"user.op"() {a = #foo} : () -> ()

// -----

// expected-error @below {{unbalanced '(' character in pretty dialect name}}
"user.op"() {a = #foo.bar<(>} : () -> ()

// -----

// expected-error @below {{unbalanced '<' character in pretty dialect name}}
"user.op"() {a = #foo.bar<a} : () -> ()

// -----

// expected-error @below {{expected '}' in attribute dictionary}}
"user.op"() {a = #foo.bar <a>} : () -> ()

// -----

// expected-error @below {{expected '"' in string literal}}
"user.op"() {a = !foo.bar<"} : () -> ()

// -----

// expected-error @below {{invalid dialect namespace '"foo-a"'}}
"user.op"() {a = !foo-a.b} : () -> ()

// -----

// expected-error @below {{dialect 'builtin' provides no type parsing hook}}
"user.op"() {a = !builtin.foo} : () -> ()

// -----

// expected-error @below {{dialect 'builtin' provides no attribute parsing hook}}
"user.op"() {a = #builtin.foo} : () -> ()

// -----

// expected-error @below {{dialect 'arith' provides no type parsing hook}}
"user.op"() {a = !arith.foo} : () -> ()

// -----

// expected-error @below {{dialect 'func' provides no type parsing hook}}
"user.op"() {a = !func.foo} : () -> ()

// -----

// expected-error @below {{dialect 'func' provides no attribute parsing hook}}
"user.op"() {a = #func.foo} : () -> ()

// -----

// expected-error @below {{unknown attribute `foo` in dialect `arith`}}
"user.op"() {a = #arith.foo} : () -> ()

// -----

// expected-error @below {{expected '<'}}
"user.op"() {a = #arith.fastmath} : () -> ()

// -----

// expected-error @below {{invalid attribute name}}
"user.op"() {a = #} : () -> ()

// -----

// expected-error @below {{invalid type identifier}}
"user.op"() {a = !} : () -> ()

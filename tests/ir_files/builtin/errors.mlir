// irkit-opt:

// expected-error @below {{'builtin.module' op can only contain attributes with dialect-prefixed names, found: 'a'}}
module attributes {a} {}

// -----

// expected-error @below {{redefinition of symbol named 'a'}}
// expected-note @below {{see existing symbol definition here}}
module @a {} module @a {}

// -----

// expected-error @below {{'builtin.module' op expects region #0 to have 0 or 1 blocks}}
module { ^a: ^b: }

// -----

// expected-error @below {{'builtin.module' op region should have no arguments}}
module { ^a(%a: i1): }

// -----

// expected-error @below {{custom op 'return' is unknown (tried 'builtin.return' as well)}}
module { return }

// -----

// expected-error @below {{'builtin.module' op region #0 ('bodyRegion') failed to verify constraint: region with 1 blocks}}
"builtin.module"() ({}) : () -> ()

// -----

// expected-error @below {{'builtin.unrealized_conversion_cast' op expected at least one result for cast operation}}
"builtin.unrealized_conversion_cast"() : () -> ()

// -----

func.func @f() {
  // expected-error @below {{expected list element}}
  "t.a"()[] : () -> ()
  return
}

// -----

// expected-error @below {{redefinition of attribute alias id 'a'}}
#a = 1 #a = 2

// -----

// expected-error @below {{redefinition of type alias id 'a'}}
!a = i1 !a = i1

// -----

// expected-error @below {{attribute names with a '.' are reserved for dialect-defined names}}
#a.b = 1

// -----

// expected-error @below {{expected '=' in attribute alias definition}}
#a 1

// -----

// expected-error @below {{expected non-function type}}
!a = 1

// -----

// expected-error @below {{operation location alias was never defined}}
"t.a"() : () -> () loc(#a)

// -----

// expected-error @below {{expected location, but found '1 : i64'}}
"t.a"() : () -> () loc(#a) #a = 1

// -----

// expected-error @below {{undefined symbol alias id 'a'}}
"t.a"() : () -> () loc(fused[#a]) #a = loc("a")

// -----

// expected-error @below {{expected '{' to begin a region}}
"t.a"() () : () -> ()

// -----

// expected-error @below {{empty block: expect at least a terminator}}
"t.a"() ({^a:}, {}, {^a(%a: i1): ^b: "t.b"()[^b, ^b] : () -> ()}) : () -> ()

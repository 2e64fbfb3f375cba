// irkit-opt:

"user.op"() {a = loc(unknown)} : () -> ()
"user.op"() {a = loc("a":1)} : () -> ()
"user.op"() {a = loc("a":1:2 to :5)} : () -> ()
"user.op"() {a = loc("a":1:2 to 3:4)} : () -> ()
"user.op"() {a = loc("a":1:2 to 1:2)} : () -> ()
"user.op"() {a = loc("a"("b"))} : () -> ()
"user.op"() {a = loc("a"("b"("c")))} : () -> ()
"user.op"() {a = loc("a"(unknown))} : () -> ()
"user.op"() {a = loc(fused[])} : () -> ()
"user.op"() {a = loc(fused<1>[])} : () -> ()
"user.op"() {a = loc(fused<1>["a"])} : () -> ()
"user.op"() {a = loc(fused["a", "a", unknown, fused["b", "c"]])} : () -> ()
"user.op"() {a = loc(callsite("a" at callsite("b" at "c")))} : () -> ()
// expect:
#loc = loc(unknown)
#loc1 = loc("a":1:0)
#loc2 = loc("a":1:2 to :5)
#loc3 = loc("a":1:2 to 3:4)
#loc4 = loc("a":1:2)
#loc5 = loc("b")
#loc6 = loc("c")
#loc7 = loc("a")
#loc8 = loc("a"(#loc5))
#loc9 = loc("b"(#loc6))
#loc10 = loc(fused<1 : i64>[#loc])
#loc11 = loc(fused<1 : i64>[#loc7])
#loc12 = loc(fused[#loc7, #loc5, #loc6])
#loc13 = loc(callsite(#loc5 at #loc6))
#loc14 = loc("a"(#loc9))
#loc15 = loc(callsite(#loc7 at #loc13))
"user.op"() {a = #loc} : () -> ()
"user.op"() {a = #loc1} : () -> ()
"user.op"() {a = #loc2} : () -> ()
"user.op"() {a = #loc3} : () -> ()
"user.op"() {a = #loc4} : () -> ()
"user.op"() {a = #loc8} : () -> ()
"user.op"() {a = #loc14} : () -> ()
"user.op"() {a = #loc7} : () -> ()
"user.op"() {a = #loc} : () -> ()
"user.op"() {a = #loc10} : () -> ()
"user.op"() {a = #loc11} : () -> ()
"user.op"() {a = #loc12} : () -> ()
"user.op"() {a = #loc15} : () -> ()

// -----

// expected-error @below {{expected '(' in inline location}}
"user.op"() {a = loc} : () -> ()

// -----

// expected-error @below {{expected either integer or `:` post `to` in FileLineColRange}}
"user.op"() {a = loc("a":1:2 to 3)} : () -> ()

// -----

// expected-error @below {{expected ')' in inline location}}
"user.op"() {a = loc("a":1 to 3:4)} : () -> ()

// -----

// expected-error @below {{expected integer line number in FileLineColRange}}
"user.op"() {a = loc("a":)} : () -> ()

// -----

// expected-error @below {{expected integer column number in FileLineColRange}}
"user.op"() {a = loc("a":1:)} : () -> ()

// -----

// expected-error @below {{expected attribute value}}
"user.op"() {a = loc(fused<>["a"])} : () -> ()

// -----

// expected-error @below {{expected '[' in fused location}}
"user.op"() {a = loc(fused "a")} : () -> ()

// -----

// expected-error @below {{expected 'at' in callsite location}}
"user.op"() {a = loc(callsite("a" "b"))} : () -> ()

// -----

// expected-error @below {{expected location instance}}
"user.op"() {a = loc()} : () -> ()

// -----

// expected-error @below {{expected location attribute, but got#foo.bar}}
"user.op"() {a = loc(#foo.bar)} : () -> ()

// -----

// expected-error @below {{undefined symbol alias id 'foo'}}
"user.op"() {a = loc(#foo)} : () -> ()

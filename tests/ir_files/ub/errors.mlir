// irkit-opt:

// expected-error @below {{custom op 'ub.poison' invalid kind of attribute specified}}
%0 = ub.poison <1> : i32

// -----

// expected-error @below {{invalid properties {value = 1 : i64} for op ub.poison: Invalid attribute `value` in property conversion: 1 : i64}}
%0 = "ub.poison"() <{value = 1}> : () -> i32

// irkit-opt:
// differs from MLIR: it has no substrait dialect.
%t = substrait.named_table @t as ["a"] : rel<si32>
// expected-error@below {{3 is not a valid index}}
// expected-error@below {{failed to infer returned types}}
%e = substrait.emit [3] from %t : rel<si32> -> rel<si32>

// -----
// differs from MLIR: it has no substrait dialect.
%t = substrait.named_table @t as ["a"] : rel<si32>
// expected-error@below {{are incompatible with return type(s)}}
%e = substrait.emit [0] from %t : rel<si32> -> rel<date>

// -----
// differs from MLIR: it has no substrait dialect.
%t = substrait.named_table @t as ["a"] : rel<si32>
// expected-error@below {{are incompatible with return type(s)}}
%j = substrait.join semi %t, %t : rel<si32>, rel<si32> -> rel<si32, si32>

// -----
// differs from MLIR: it has no substrait dialect.
%t = substrait.named_table @t as ["a"] : rel<si32>
// expected-error@below {{has no condition}}
%f = substrait.filter %t : rel<si32>

// -----
// differs from MLIR: it has no substrait dialect.
%t = substrait.named_table @t as ["a"] : rel<si32>
// expected-error@below {{expected 2 or more operands}}
%s = substrait.set union_all %t : rel<si32>

// -----
// differs from MLIR: it has no substrait dialect.
%t = substrait.named_table @t as ["a"] : rel<si32>
// expected-error@below {{expected one of: unspecified, inner}}
%j = substrait.join sideways %t, %t : rel<si32>, rel<si32> -> rel<si32>

// -----
// differs from MLIR: it has no substrait dialect.
// expected-error@below {{selects column 1 of 1}}
%t = substrait.named_table @t as ["a"] : rel<si32> select [1] -> rel<si32>

// -----
// differs from MLIR: it has no substrait dialect.
// expected-error@below {{which is not a valid 'extension_function' op}}
%r = substrait.call @f() : () -> si1

// -----
// differs from MLIR: it has no substrait dialect.
// expected-error@below {{has a value of type 'si64', but a result of '!substrait.date'}}
%r = substrait.literal 1 : si64 as date

// -----
// differs from MLIR: it has no substrait dialect.
// expected-error@below {{does not fit in 'si8'}}
%r = substrait.literal 200 : si32 as si8

// -----
// differs from MLIR: it has no substrait dialect.
// expected-error@below {{too many digits (4)}}
%r = substrait.literal #substrait.decimal<"12.5", P = 3, S = 2>

// -----
// differs from MLIR: it has no substrait dialect.
// expected-error@below {{needs a query with 1 column(s), but it has 0}}
%r = substrait.scalar_subquery : () -> si32 {
  %t = named_table @t as [] : rel<>
  yield %t : rel<>
}

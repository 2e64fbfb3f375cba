// irkit-opt: --substrait-prune-columns
// An outer reference keeps its column, and follows it to its new place.
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b", "c"] : rel<date, f32, si1>
    %1 = filter %0 : rel<date, f32, si1> {
    ^bb0(%arg0: !substrait.struct<date, f32, si1>):
      %3 = set_predicate exists : () -> si1 {
        %4 = named_table @w as ["e"] : rel<si1>
        %5 = sort %4 : rel<si1> {
        ^bb0(%arg1: !substrait.struct<si1>):
          %7 = field_reference %arg1[0] : !substrait.struct<si1>
          %8 = sort_key %7 asc_nulls_last : si1
          yield %8 : part
        }
        %6 = filter %5 : rel<si1> {
        ^bb0(%arg1: !substrait.struct<si1>):
          %7 = field_reference %arg0[2] : !substrait.struct<date, f32, si1>
          yield %7 : si1
        }
        yield %6 : rel<si1>
      }
      yield %3 : si1
    }
    %2 = emit [1] from %1 : rel<date, f32, si1> -> rel<f32>
    yield %2 : rel<f32>
  }
}
// expect:
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b", "c"] : rel<date, f32, si1> select [1, 2] -> rel<f32, si1>
    %1 = filter %0 : rel<f32, si1> {
    ^bb0(%arg0: !substrait.struct<f32, si1>):
      %3 = set_predicate exists : () -> si1 {
        %4 = named_table @w as ["e"] : rel<si1>
        %5 = sort %4 : rel<si1> {
        ^bb0(%arg1: !substrait.struct<si1>):
          %7 = field_reference %arg1[0] : !substrait.struct<si1>
          %8 = sort_key %7 asc_nulls_last : si1
          yield %8 : part
        }
        %6 = filter %5 : rel<si1> {
        ^bb0(%arg1: !substrait.struct<si1>):
          %7 = field_reference %arg0[1] : !substrait.struct<f32, si1>
          yield %7 : si1
        }
        yield %6 : rel<si1>
      }
      yield %3 : si1
    }
    %2 = emit [0] from %1 : rel<f32, si1> -> rel<f32>
    yield %2 : rel<f32>
  }
}
// -----
// The filter after a join counts the result's columns, and the keys each side's.
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = named_table @u as ["c", "d"] : rel<si1, si1>
    %2 = hash_join right_semi %0, %1 : rel<si1, si1>, rel<si1, si1> -> rel<si1, si1> keys {
    ^bb0(%arg0: !substrait.struct<si1, si1>, %arg1: !substrait.struct<si1, si1>):
      %4 = field_reference %arg0[1] : !substrait.struct<si1, si1>
      %5 = field_reference %arg1[1] : !substrait.struct<si1, si1>
      %6 = join_key %4, %5 eq : si1, si1
      yield %6 : part
    } where {
    ^bb0(%arg0: !substrait.struct<si1, si1>):
      %4 = field_reference %arg0[1] : !substrait.struct<si1, si1>
      yield %4 : si1
    }
    %3 = emit [1] from %2 : rel<si1, si1> -> rel<si1>
    yield %3 : rel<si1>
  }
}
// expect:
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1> select [1] -> rel<si1>
    %1 = named_table @u as ["c", "d"] : rel<si1, si1> select [1] -> rel<si1>
    %2 = hash_join right_semi %0, %1 : rel<si1>, rel<si1> -> rel<si1> keys {
    ^bb0(%arg0: !substrait.struct<si1>, %arg1: !substrait.struct<si1>):
      %3 = field_reference %arg0[0] : !substrait.struct<si1>
      %4 = field_reference %arg1[0] : !substrait.struct<si1>
      %5 = join_key %3, %4 eq : si1, si1
      yield %5 : part
    } where {
    ^bb0(%arg0: !substrait.struct<si1>):
      %3 = field_reference %arg0[0] : !substrait.struct<si1>
      yield %3 : si1
    }
    yield %2 : rel<si1>
  }
}
// -----
// A read with two users stays whole.
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = cross %0 x %0 : rel<si1, si1> x rel<si1, si1>
    %2 = emit [3] from %1 : rel<si1, si1, si1, si1> -> rel<si1>
    yield %2 : rel<si1>
  }
}
// expect:
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = emit [0] from %0 : rel<si1, si1> -> rel<si1>
    %2 = emit [1] from %0 : rel<si1, si1> -> rel<si1>
    %3 = cross %1 x %2 : rel<si1> x rel<si1>
    %4 = emit [1] from %3 : rel<si1, si1> -> rel<si1>
    yield %4 : rel<si1>
  }
}
// -----
// A hint may count on the columns.
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] {carried = {read = {common = {hint = {alias = "x"}}}}} : rel<si1, si1>
    %1 = emit [1] from %0 : rel<si1, si1> -> rel<si1>
    yield %1 : rel<si1>
  }
}

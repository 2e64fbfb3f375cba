// irkit-opt: --substrait-push-down-filters
// A term on both sides of a product makes it a join.
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  extension_urn @std at "extension:io.substrait:functions_comparison"
  extension_function @eq at @std["equal:any_any"]
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = named_table @u as ["c", "d"] : rel<si1, si1>
    %2 = cross %0 x %1 : rel<si1, si1> x rel<si1, si1>
    %3 = filter %2 : rel<si1, si1, si1, si1> {
    ^bb0(%arg0: !substrait.struct<si1, si1, si1, si1>):
      %4 = field_reference %arg0[0] : !substrait.struct<si1, si1, si1, si1>
      %5 = field_reference %arg0[3] : !substrait.struct<si1, si1, si1, si1>
      %6 = call @eq(%4, %5) : (si1, si1) -> si1
      yield %6 : si1
    }
    yield %3 : rel<si1, si1, si1, si1>
  }
}
// expect:
substrait.plan version 0 : 85 : 0 {
  extension_urn @std at "extension:io.substrait:functions_comparison"
  extension_function @eq at @std["equal:any_any"]
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = named_table @u as ["c", "d"] : rel<si1, si1>
    %2 = join inner %0, %1 : rel<si1, si1>, rel<si1, si1> -> rel<si1, si1, si1, si1> on {
    ^bb0(%arg0: !substrait.struct<si1, si1, si1, si1>):
      %3 = field_reference %arg0[0] : !substrait.struct<si1, si1, si1, si1>
      %4 = field_reference %arg0[3] : !substrait.struct<si1, si1, si1, si1>
      %5 = call @eq(%3, %4) : (si1, si1) -> si1
      yield %5 : si1
    }
    yield %2 : rel<si1, si1, si1, si1>
  }
}
// -----
// A function of someone's own may do anything, whatever its name.
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  extension_urn @std at "extension:acme:dice"
  extension_function @eq at @std["equal:any_any"]
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = named_table @u as ["c", "d"] : rel<si1, si1>
    %2 = cross %0 x %1 : rel<si1, si1> x rel<si1, si1>
    %3 = filter %2 : rel<si1, si1, si1, si1> {
    ^bb0(%arg0: !substrait.struct<si1, si1, si1, si1>):
      %4 = field_reference %arg0[0] : !substrait.struct<si1, si1, si1, si1>
      %5 = field_reference %arg0[3] : !substrait.struct<si1, si1, si1, si1>
      %6 = call @eq(%4, %5) : (si1, si1) -> si1
      yield %6 : si1
    }
    yield %3 : rel<si1, si1, si1, si1>
  }
}
// -----
// Merging filters declares `and`.
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = filter %0 : rel<si1, si1> {
    ^bb0(%arg0: !substrait.struct<si1, si1>):
      %3 = field_reference %arg0[0] : !substrait.struct<si1, si1>
      yield %3 : si1
    }
    %2 = filter %1 : rel<si1, si1> {
    ^bb0(%arg0: !substrait.struct<si1, si1>):
      %3 = field_reference %arg0[1] : !substrait.struct<si1, si1>
      yield %3 : si1
    }
    yield %2 : rel<si1, si1>
  }
}
// expect:
substrait.plan version 0 : 85 : 0 {
  extension_urn @extension_urn.1 at "extension:io.substrait:functions_boolean"
  extension_function @extension_function.1 at @extension_urn.1["and:bool"]
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = filter %0 : rel<si1, si1> {
    ^bb0(%arg0: !substrait.struct<si1, si1>):
      %2 = field_reference %arg0[0] : !substrait.struct<si1, si1>
      %3 = field_reference %arg0[1] : !substrait.struct<si1, si1>
      %4 = call @extension_function.1(%2, %3) : (si1, si1) -> si1
      yield %4 : si1
    }
    yield %1 : rel<si1, si1>
  }
}
// -----
// Only the first input of a difference is filtered.
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = named_table @u as ["c", "d"] : rel<si1, si1>
    %2 = set minus_primary %0, %1 : rel<si1, si1>
    %3 = filter %2 : rel<si1, si1> {
    ^bb0(%arg0: !substrait.struct<si1, si1>):
      %4 = field_reference %arg0[1] : !substrait.struct<si1, si1>
      yield %4 : si1
    }
    yield %3 : rel<si1, si1>
  }
}
// expect:
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = named_table @u as ["c", "d"] : rel<si1, si1>
    %2 = filter %0 : rel<si1, si1> {
    ^bb0(%arg0: !substrait.struct<si1, si1>):
      %4 = field_reference %arg0[1] : !substrait.struct<si1, si1>
      yield %4 : si1
    }
    %3 = set minus_primary %2, %1 : rel<si1, si1>
    yield %3 : rel<si1, si1>
  }
}
// -----
// A term with an outer reference stays where the engine expects it.
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = filter %0 : rel<si1, si1> {
    ^bb0(%arg0: !substrait.struct<si1, si1>):
      %2 = set_predicate exists : () -> si1 {
        %3 = named_table @w as ["e"] : rel<si1>
        %4 = sort %3 : rel<si1> {
        ^bb0(%arg1: !substrait.struct<si1>):
          %6 = field_reference %arg1[0] : !substrait.struct<si1>
          %7 = sort_key %6 asc_nulls_last : si1
          yield %7 : part
        }
        %5 = filter %4 : rel<si1> {
        ^bb0(%arg1: !substrait.struct<si1>):
          %6 = field_reference %arg0[1] : !substrait.struct<si1, si1>
          yield %6 : si1
        }
        yield %5 : rel<si1>
      }
      yield %2 : si1
    }
    yield %1 : rel<si1, si1>
  }
}

// irkit-opt: --substrait-emit-deduplication
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = emit [1, 1, 0] from %0 : rel<si32, date?> -> rel<date?, date?, si32>
    %2 = sort %1 : rel<date?, date?, si32> {
    ^bb0(%arg0: !substrait.struct<date?, date?, si32>):
      %3 = field_reference %arg0[2] : !substrait.struct<date?, date?, si32>
      %4 = sort_key %3 asc_nulls_last : si32
      yield %4 : part
    }
    yield %2 : rel<date?, date?, si32>
  }
}
// expect:
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = emit [1, 0] from %0 : rel<si32, date?> -> rel<date?, si32>
    %2 = sort %1 : rel<date?, si32> {
    ^bb0(%arg0: !substrait.struct<date?, si32>):
      %4 = field_reference %arg0[1] : !substrait.struct<date?, si32>
      %5 = sort_key %4 asc_nulls_last : si32
      yield %5 : part
    }
    %3 = emit [0, 0, 1] from %2 : rel<date?, si32> -> rel<date?, date?, si32>
    yield %3 : rel<date?, date?, si32>
  }
}

// -----
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = project %0 : rel<si32, date?> -> rel<si32, date?, si32, si8, si8> {
    ^bb0(%arg0: !substrait.struct<si32, date?>):
      %2 = field_reference %arg0[0] : !substrait.struct<si32, date?>
      %3 = literal 1 : si8
      yield %2, %3, %3 : si32, si8, si8
    }
    yield %1 : rel<si32, date?, si32, si8, si8>
  }
}
// expect:
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = project %0 : rel<si32, date?> -> rel<si32, date?, si8> {
    ^bb0(%arg0: !substrait.struct<si32, date?>):
      %3 = literal 1 : si8
      yield %3 : si8
    }
    %2 = emit [0, 1, 0, 2, 2] from %1 : rel<si32, date?, si8> -> rel<si32, date?, si32, si8, si8>
    yield %2 : rel<si32, date?, si32, si8, si8>
  }
}

// -----
// differs from MLIR: it has no substrait dialect.
// The extension may refer to columns by position.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = emit [1, 1, 0] from %0 : rel<si32, date?> -> rel<date?, date?, si32>
    %2 = fetch 1 from %1 advanced_extension enhancement = "" : !substrait.any<"my.Hint"> : rel<date?, date?, si32>
    yield %2 : rel<date?, date?, si32>
  }
}

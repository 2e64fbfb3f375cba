// irkit-opt: --canonicalize
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = emit [1, 0] from %0 : rel<si32, date?> -> rel<date?, si32>
    %2 = emit [1, 0] from %1 : rel<date?, si32> -> rel<si32, date?>
    yield %2 : rel<si32, date?>
  }
}
// expect:
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    yield %0 : rel<si32, date?>
  }
}

// -----
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = emit [1, 0] from %0 : rel<si32, date?> -> rel<date?, si32>
    %2 = project %1 : rel<date?, si32> -> rel<date?, si32>
    %3 = emit [0] from %2 : rel<date?, si32> -> rel<date?>
    yield %3 : rel<date?>
  }
}
// expect:
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = emit [1] from %0 : rel<si32, date?> -> rel<date?>
    yield %1 : rel<date?>
  }
}

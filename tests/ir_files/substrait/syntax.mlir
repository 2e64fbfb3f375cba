// irkit-opt:
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @db::@t as ["l", "x", "m", "s", "u", "i"] : rel<list<struct<si8?>>, map<string, f64?>?, var_char<3>[2]?, user_defined<@point>, interval_ds<6>> select [2] -> rel<var_char<3>[2]?>
    yield %0 : rel<var_char<3>[2]?>
  }
}

// -----
// differs from MLIR: it has no substrait dialect.
%0 = substrait.literal 7 : si8 as si8?
%1 = substrait.literal 200 : si32 as si8[1]
%2 = substrait.literal #substrait.decimal<"-0.05", P = 3, S = 2>
%3 = substrait.literal #substrait.null<date?>
%4 = substrait.literal #substrait.empty<list<si32>>
%5 = substrait.literal #substrait.precision_timestamp<5, P = 9>
%6 = substrait.literal #substrait.interval_day_second<1d -2s 3us>
%7 = substrait.literal #substrait.interval_day_second<1d 2s 3, P = 1>
%8 = substrait.literal #substrait.interval_compound<1y 2m 3d 4s 5, P = 6>
%9 = substrait.literal #substrait.uuid<-1 : i128>

// -----
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  extension_urn @std at "extension:io.substrait:all"
  extension_function @f at @std["f"]
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = aggregate %0 : rel<si32, date?> -> rel<si32, si64, si32>
    groupings {
    ^bb0(%arg0: !substrait.struct<si32, date?>):
      %2 = field_reference %arg0[0] : !substrait.struct<si32, date?>
      yield %2 : si32
    }
    grouping_sets [[0], []]
    measures {
    ^bb0(%arg0: !substrait.struct<si32, date?>):
      %2 = field_reference %arg0[0] : !substrait.struct<si32, date?>
      %3 = sort_key %2 desc_nulls_last : si32
      %4 = literal -1 : si1
      %5 = call @f(%2) aggregate distinct order_by(%3) where(%4 : si1) : (si32) -> si64
      yield %5 : si64
    }
    yield %1 : rel<si32, si64, si32>
  }
}

// -----
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  extension_urn @std at "extension:io.substrait:all"
  extension_function @f at @std["f"]
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = project %0 : rel<si32, date?> -> rel<si32, date?, si64> {
    ^bb0(%arg0: !substrait.struct<si32, date?>):
      %2 = field_reference %arg0[0] : !substrait.struct<si32, date?>
      %3 = sort_key %2 by @f : si32
      %4 = bound preceding 3
      %5 = bound following by %2 : si32
      %6 = window rows @f(%2) partition_by(%2 : si32) order_by(%3) from %4 to %5 : (si32) -> si64
      yield %6 : si64
    }
    yield %1 : rel<si32, date?, si64>
  }
}

// -----
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = filter %0 : rel<si32, date?> {
    ^bb0(%arg0: !substrait.struct<si32, date?>):
      %2 = set_predicate exists : () -> si1 {
        %3 = named_table @u as ["a", "b"] : rel<si32, date?> filter {
        ^bb0(%arg1: !substrait.struct<si32, date?>):
          %4 = field_reference %arg1[0] : !substrait.struct<si32, date?>
          %5 = field_reference %arg0[0] : !substrait.struct<si32, date?>
          %6 = in_list %4, %5 : (si32, si32) -> si1
          yield %6 : si1
        }
        yield %3 : rel<si32, date?>
      }
      yield %2 : si1
    }
    yield %1 : rel<si32, date?>
  }
}

// -----
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si32, date?>
    %1 = hash_join semi %0, %0 : rel<si32, date?>, rel<si32, date?> -> rel<si32, date?> keys {
    ^bb0(%arg0: !substrait.struct<si32, date?>, %arg1: !substrait.struct<si32, date?>):
      %2 = field_reference %arg0[0] : !substrait.struct<si32, date?>
      %3 = field_reference %arg1[0] : !substrait.struct<si32, date?>
      %4 = join_key %2, %3 eq : si32, si32
      yield %4 : part
    }
    yield %1 : rel<si32, date?>
  }
}

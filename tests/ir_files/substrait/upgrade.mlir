// irkit-opt: --substrait-upgrade
// URIs become URNs, and types get a precision.
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  extension_uri @std at "/functions_datetime.yaml"
  extension_uri @own at "https://example.com/my/clock.yaml"
  extension_function @lt at @std["lt:ts_ts"]
  extension_function @tick at @own["tick:time"]
  extension_function @sum at @gone["sum:dec"] {nonconforming}
  relation {
    %0 = named_table @t as ["a", "b"] : rel<timestamp?, list<time>>
    yield %0 : rel<timestamp?, list<time>>
  }
}
// expect:
substrait.plan version 0 : 108 : 0 producer "irkit" attributes {carried = {execution_behavior = {variable_eval_mode = "per_plan"}}} {
  extension_urn @extension_urn.1 at "extension:io.substrait:functions_datetime"
  extension_urn @extension_urn.2 at "extension:example.com:my_clock"
  extension_urn @extension_urn.3 at "extension:io.substrait:functions_arithmetic_decimal"
  extension_function @lt at @extension_urn.1["lt:pts_pts"]
  extension_function @tick at @extension_urn.2["tick:pt"]
  extension_function @sum at @extension_urn.3["sum:dec"]
  relation {
    %0 = named_table @t as ["a", "b"] : rel<precision_timestamp<6>?, list<precision_time<6>>>
    yield %0 : rel<precision_timestamp<6>?, list<precision_time<6>>>
  }
}
// -----
// An emit hides the number of the grouping set, which the producer did not have.
// differs from MLIR: it has no substrait dialect.
substrait.plan version 0 : 85 : 0 {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = aggregate %0 {nonconforming, set_number = "absent"} : rel<si1, si1> -> rel<si1>
    groupings {
    ^bb0(%arg0: !substrait.struct<si1, si1>):
      %2 = field_reference %arg0[0] : !substrait.struct<si1, si1>
      yield %2 : si1
    }
    grouping_sets [[0], []]
    yield %1 : rel<si1>
  }
}
// expect:
substrait.plan version 0 : 108 : 0 producer "irkit" attributes {carried = {execution_behavior = {variable_eval_mode = "per_plan"}}} {
  relation {
    %0 = named_table @t as ["a", "b"] : rel<si1, si1>
    %1 = aggregate %0 : rel<si1, si1> -> rel<si1, si32>
    groupings {
    ^bb0(%arg0: !substrait.struct<si1, si1>):
      %3 = field_reference %arg0[0] : !substrait.struct<si1, si1>
      yield %3 : si1
    }
    grouping_sets [[0], []]
    %2 = emit [0] from %1 : rel<si1, si32> -> rel<si1>
    yield %2 : rel<si1>
  }
}

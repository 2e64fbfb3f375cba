import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
import watched
from irkit.debug.hunt.watch import recording, streams
from irkit.debug.hunt.watch.contents import Contents
from irkit.interpret.tensors.values import from_array

TRIANGLE = """
func.func @main(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%outer = %c0) -> index {
    %row = scf.for %j = %c0 to %i step %c1 iter_args(%inner = %outer) -> index {
      %sum = arith.addi %inner, %j : index
      scf.yield %sum : index
    }
    scf.yield %row : index
  }
  return %all : index
}"""
FACTORIAL = """
func.func @main(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %last = arith.cmpi sle, %n, %one : i32
  %r = scf.if %last -> i32 {
    scf.yield %one : i32
  } else {
    %less = arith.subi %n, %one : i32
    %rest = func.call @main(%less) : (i32) -> i32
    %product = arith.muli %n, %rest : i32
    scf.yield %product : i32
  }
  return %r : i32
}"""
FILLING = """
func.func @main(%n: index, %at: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %empty = tensor.empty(%n) : tensor<?xf32>
  %full = scf.for %i = %c0 to %n step %c1 iter_args(%t = %empty) -> tensor<?xf32> {
    %gap = arith.subi %i, %at : index
    %int = arith.index_cast %gap : index to i32
    %float = arith.sitofp %int : i32 to f32
    %inverse = arith.divf %one, %float : f32
    %next = tensor.insert %inverse into %t[%i] : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %full : tensor<?xf32>
}"""


def value(watch, name):
    return watch._find(name)


def shown(watch, name):
    return [x.text for x in watch.readings(value(watch, name).owner)][:1]


@pytest.fixture
def little_room(monkeypatch):
    monkeypatch.setattr(recording, "KEPT_BYTES", 20_000)
    monkeypatch.setattr(streams, "KEPT_BYTES", 20_000)


@pytest.mark.parametrize("pipeline", [None, "", "convert-scf-to-cf"])
def test_values_by_name(pipeline):
    module = watched.TEXT if pipeline is None else irkit.apply(watched.TEXT, pipeline)
    args = watched.arguments(4)
    watch = irkit.watch(module, "main", *args)
    assert watch["%sum"] == watch["@twice", "%y"] == [2.0, 4.0, 8.0, 16.0]
    assert watch["%third"] == [False, False, False, True]
    assert watch["%dead"] == [] and watch.fate(value(watch, "%dead").op) == "never"
    assert watch["%empty"][0].mask.all()
    np.testing.assert_array_equal(watch["%logs"][0], watch.values[1])
    assert not args[2].any()


def test_a_body_on_whole_arrays_did_run():
    watch = irkit.watch(watched.TEXT, "main", *watched.arguments(1))
    assert watch.fate(value(watch, "%log").op) == "on arrays"
    with pytest.raises(KeyError, match="whole arrays"):
        watch["%log"]


def test_slips():
    watch = irkit.watch(watched.TEXT, "main", *watched.arguments(1))
    with pytest.raises(KeyError, match="no value %y in @main"):
        watch["@main", "%y"]
    with pytest.raises(TypeError, match="its name"):
        watch[0]
    with pytest.raises(irkit.Error, match="takes 3 arguments"):
        irkit.watch(watched.TEXT)


def test_the_module_may_be_edited_afterwards():
    module = irkit.parse(FACTORIAL)
    watch = irkit.watch(module, "main", 4)
    product = next(op for op in module.walk() if op.name == "arith.muli")
    product.set_operand(1, product.operands[0])
    assert watch[product.results[0]] == [2, 6, 24]
    assert watch["%n"] == [4, 3, 2, 1]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(2, 39), st.integers(0, 45)), max_size=4), st.booleans())
def test_any_trip_can_be_picked(picks, is_lowered):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recording, "KEPT_BYTES", 20_000)
        module = irkit.apply(TRIANGLE, "convert-scf-to-cf" * is_lowered)
        watch = irkit.watch(module, "main", 40)
        body = value(watch, "%sum").block
        for i, j in picks:
            watch.pick({watch.rounds(body)[0].block: i})
            j = min(j, i - 1)
            watch.pick({watch.rounds(body)[1].block: j})
            total = sum(sum(range(row)) for row in range(i)) + sum(range(j + 1))
            assert shown(watch, "%sum") == [str(total)]


def test_a_long_history_is_read_in_pages(little_room):
    sums = irkit.watch(TRIANGLE, "main", 50)["%sum"]
    expected = np.cumsum([j for i in range(50) for j in range(i)]).tolist()
    assert not isinstance(sums, list)
    assert (sums[-1], sums[600:603], sums[0]) == (expected[-1], expected[600:603], 0)
    assert sums == expected


def test_memory_is_bounded(little_room):
    irkit.watch(TRIANGLE, "main", 3)
    tracemalloc.start()
    irkit.watch(TRIANGLE, "main", 200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000


def test_an_infinity_long_after_the_kept_trips(little_room):
    watch = irkit.watch(FILLING, "main", 3000, 2500)
    assert [watch.names[x.site.value] for x in watch.oddities] == ["%inverse", "%full"]
    watch.pick(watch.oddities[0].picks)
    assert shown(watch, "%gap") == ["0"]
    assert shown(watch, "%next") == ["<3000> -1 … -0.0004, 1 infinity, 499 poison"]
    [reading] = watch.readings(value(watch, "%next").op)
    assert watch.contents(reading.site).array()[2499] == -1


def test_a_buffer_that_is_filled_bit_by_bit_is_not_odd():
    module = irkit.apply(FILLING, "one-shot-bufferize{bufferize-function-boundaries}")
    assert "memref.alloc" in str(module)
    assert irkit.watch(module, "main", 5, 9).oddities == []


def test_calls_follow_their_trips():
    watch = irkit.watch(watched.TEXT, "main", *watched.arguments(9))
    watch.pick({value(watch, "%sum").block: 5})
    assert shown(watch, "%y") == ["64.0"]
    watch.pick({value(watch, "%y").block: 2})
    assert shown(watch, "%i") == ["2"]


def test_a_run_that_stops(little_room):
    text = FILLING.replace("arith.subi %i, %at", "arith.divsi %i, %left")
    text = text.replace("%gap =", "%left = arith.subi %at, %i : index\n%gap =")
    watch = irkit.watch(
        text.replace("return", "%late = arith.negf %one : f32\nreturn"), "main", 900, 700
    )
    assert watch.error.op.name == "arith.divsi" and watch.values == ()
    assert (shown(watch, "%i"), shown(watch, "%left"), shown(watch, "%gap")) == (["700"], ["0"], [])
    assert watch.fate(value(watch, "%late").op) == "never"
    assert len(watch["%gap"]) == 700


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.none() | st.floats(width=32), max_size=9), st.integers(1, 3))
def test_a_summary_counts_what_is_there(items, copies):
    array = np.ma.array([x or 0 for x in items], "f4", mask=[x is None for x in items])
    summary = Contents(from_array(array, irkit.ir.f32).broadcast((copies, len(items)))).summary
    numbers = np.array([x for x in items if x is not None])
    counts = np.isnan(numbers).sum(), np.isinf(numbers).sum(), items.count(None)
    assert [summary.counts.get(x, 0) / copies for x in ("NaN", "infinity", "poison")] == [*counts]
    assert summary.high == max(numbers[np.isfinite(numbers)], default=None)


@settings(max_examples=25)
@given(st.integers(0, 150), st.integers(0, 150), st.integers(0, 150))
def test_to_use_a_trip_again_changes_nothing(trips, zero, pick):
    text = """func.func @main(%n: index, %zero: index) -> f32 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %ten = arith.constant 10.0 : f32
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %ten) -> f32 {
        %more = arith.mulf %acc, %ten : f32
        %left = arith.subi %zero, %i : index
        %part = arith.divsi %n, %left : index
        scf.yield %more : f32
      }
      return %r : f32
    }"""

    def story():
        watch = irkit.watch(text, "main", trips, zero)
        body = next(op for op in watch.module.walk() if op.name == "scf.for").regions[0].entry
        told = [repr(watch)]
        for picks in *[oddity.picks for oddity in watch.oddities], {body: pick}:
            watch.pick(picks)
            told += [repr(watch), *map(str, watch.rounds(body))]
        return told

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recording, "KEPT_BYTES", 2000)
        quickly = story()
        patch.setattr(recording, "_is_plain", lambda block: False)
        assert quickly == story()

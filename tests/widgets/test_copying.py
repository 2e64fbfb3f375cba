"""The text that rows stand for, and the lines that a listing's cursor can reach."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import irkit
from irkit.debug.diffing.diff import GAP, Diff
from irkit.debug.diffing.diff import Row as Line
from irkit_widgets.base.diff_rows import DiffRows
from irkit_widgets.base.rows import text_of
from irkit_widgets.listing import ListingView
from irkit_widgets.plan.field_mark import field_mark
from irkit_widgets.stepper.diff import StepDiff

BRANCHES = "".join(
    f"func.func @f{n}(%c: i1) {{\n scf.if %c {{\n %a = arith.constant 1 : i8\n"
    "} else {\n %b = arith.constant 2 : i8\n }\n return\n}\n"
    for n in range(3)
)


def copied(rows, start=0, stop=None):
    return text_of(rows, range(len(rows))[start:stop]).splitlines()


@given(st.lists(st.integers(0, 25), max_size=5), st.integers(0, 25))
def test_the_parts_of_a_listing_make_its_text_however_it_is_folded(folds, cut):
    view = ListingView(module := irkit.parse(BRANCHES))
    for row in folds:
        view._fold(row)
    assert copied(view._rows, 0, cut) + copied(view._rows, cut) == str(module).splitlines()


def test_tabs_are_kept_and_messages_are_copied_only_by_themselves():
    text = "func.func @f() {\n\tarith.adi\n\treturn\n}"
    with pytest.raises(irkit.Error) as caught:
        irkit.parse(text)
    diagnostics = caught.value.diagnostics
    rows = ListingView.of_source(diagnostics[0].source, diagnostics)._rows
    assert copied(rows) == text.splitlines()
    assert copied(rows, 2, -1) == ["\treturn"]
    assert copied(rows, 2, 3)[0].startswith("error: ")


@given(st.lists(st.sampled_from([" " * 12, " ", "-", "+"]), max_size=12))
def test_a_diff_gives_one_side(runs):
    signs = "-" + "".join(runs) + "+"
    diff = Diff(Line(sign, f"line {n}", n) for n, sign in enumerate(signs))
    rows = DiffRows(diff)
    old, new = ([line.text for line in diff if line.sign != other] for other in "+-")
    assert [copied(each) for each in (rows, *rows.sides())] == [new, old, new]
    assert copied(rows, 0, 1) == ["line 0"]


def chain(length):
    sums = [f"%v{n + 1} = arith.muli %v{n}, %v0 : i32" for n in range(length)]
    sums.insert(length // 2, "%dead = arith.subi %v0, %v1 : i32")
    return "\n".join(["func.func @f(%v0: i32) -> i32 {", *sums, f"return %v{length} : i32", "}"])


def test_ops_that_a_diff_has_not_printed_are_copied():
    step = StepDiff(irkit.trace(chain(3000), "cse").passes[0], None)
    assert any(line.text.strip() == GAP for line in step.diff)
    whole = copied(step.rows)
    assert len(whole) == 3003 and not any("subi" in line or GAP in line for line in whole)
    for cut in 1, 2, len(step.rows) - 1:
        assert copied(step.rows, 0, cut) + copied(step.rows, cut) == whole


def test_the_rest_of_a_diff_that_is_cut_is_copied(tmp_path):
    before = str(irkit.parse(chain(6000)))
    after = before.replace("muli", "addi", 300)
    dumps = [
        f"// -----// IR Dump {when} P (p) //----- //\n{text}\n"
        for when, text in [("Before", before), ("After", after)]
    ]
    (file := tmp_path / "p.log").write_text("\n".join(dumps))
    step = StepDiff(irkit.load_dump(file).passes[0], None)
    assert step.diff.is_cut
    cut = len(step.rows) - 3
    head, tail = copied(step.rows, 0, cut), copied(step.rows, cut)
    assert head + tail == copied(step.rows)
    assert len(head + tail) == len(after.splitlines())


@pytest.mark.parametrize("step", [1, -1])
def test_the_cursor_visits_every_line(step):
    view = ListingView(module := irkit.parse(BRANCHES))
    lines = range(len(str(module).splitlines()))[::step]
    view._click(lines[0], None)
    for line in lines:
        assert view._shown["cursor"] == line
        view._move(step, 0)


def test_a_field_is_found_among_nested_types():
    line = '%1 = emit [0] from %0 : rel<a> -> rel<decimal<10, 2>?, user<"a, >">, si1> {'
    marks = [field_mark(["%0 = x : rel<b>", line, "}"], n) for n in range(3)]
    assert [line[start:end] for _, (start, end, _) in marks] == [
        "decimal<10, 2>?",
        'user<"a, >">',
        "si1",
    ]

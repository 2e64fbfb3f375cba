"""Requests that take several answers end as those that take one, whatever comes between."""

from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from debug.diffing.test_shortcuts import TEXT
from debug.trace.test_trace import MATMUL
from irkit.debug.trace.journal import timeline
from irkit.ir import journal
from irkit_widgets.base.line_shapes import highlight_by_shape
from irkit_widgets.base.rows import highlight
from irkit_widgets.comparison import ComparisonView
from irkit_widgets.stepper import Stepper
from irkit_widgets.stepper.op import _why_not
from widgets.long_log import long_log

PIPELINE = "lower-affine,canonicalize,convert-scf-to-cf"


@pytest.fixture(autouse=True, scope="module")
def many_pauses():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("irkit_widgets.base.ahead._MOMENT", -1)
        patch.setattr("irkit_widgets.stepper.aside.MANY_OPS", 0)
        patch.setattr("irkit_widgets.stepper.diff._FIRST_LINES", 10)
        patch.setattr("irkit.debug.diffing.excerpt._FEW_LINES", 0)
        patch.setattr("irkit.debug.diffing.piecemeal._LINES_AT_ONCE", 7)
        patch.setattr("irkit.debug.diffing.pair._MANY_OPS", 0)
        patch.setattr(timeline, "_STRIDE", 20 * journal.WIDTH)
        yield


class Browser:
    def __init__(self, view):
        self.view, self._ids = view, count()
        view.send = lambda reply: setattr(self, "_reply", reply)

    def turns(self, method, *arguments):
        """It pauses after each answer that is unfinished."""
        request = {"id": next(self._ids), "method": method, "arguments": arguments}
        while True:
            self.view._answer(None, request, None)
            if not self._reply.get("isUnfinished"):
                self.result = self._reply["result"]
                return
            yield self._reply["work"]

    def ask(self, *request):
        list(self.turns(*request))
        return self.result


def on_show(view):
    rows = view._panes["diff"][1]
    facts = {key: view._shown.get(key) for key in ("pass", "position", "title", "lacks")}
    return facts, view._found, [rows[i] for i in range(len(rows))]


def any_request(view, rng):
    index, (version, rows) = rng.randrange(len(view.trace.passes)), view._panes["diff"]
    place = "_go", index, rng.randrange(len(view._navigation.lists[index]))
    row = "diff", version, rng.choice([len(rows) - 1, rng.randrange(max(len(rows), 1))])
    return rng.choice(
        [
            *[place] * 2,
            *[(method, *row) for method in ("_unfold", "_lineage") if rows],
            *[(method, rng.choice([1, -1])) for method in ("_next_line", "_next_match")],
            ("_set", "query", rng.choice(["return", "arith", "nowhere"])),
            ("_set", "whole", not view.whole),
            ("_set", "mode", rng.choice(["split", "unified"])),
            ("_set", "function", rng.choice([None, *view._navigation.survey.functions])),
        ]
    )


@settings(max_examples=25)
@given(st.booleans(), st.randoms(use_true_random=False))
def test_turns_change_no_answer(tmp_path_factory, is_log, rng):
    (log := tmp_path_factory.getbasetemp() / "turns.log").write_text(long_log(12))

    def load():
        return Stepper(irkit.load_dump(log) if is_log else irkit.trace(MATMUL, PIPELINE))

    plain, browser = load(), Browser(view := load())
    for _ in range(8):
        method, *arguments = any_request(view, rng)
        for _ in browser.turns(method, *arguments):
            if rng.random() < 0.1:  # as a cell may
                rng.choice(view.trace.passes).text  # noqa: B018
        if method in ("_unfold", "_lineage"):
            arguments[1] = plain._panes["diff"][0]
        expected = getattr(plain, method)(*arguments)
        assert (browser.result or {}).get("entries") == (expected or {}).get("entries")
        assert on_show(view) == on_show(plain)


def test_nothing_changes_until_the_answer_and_a_newer_move_wins():
    browser = Browser(view := Stepper(irkit.trace(MATMUL, PIPELINE)))
    before, far = on_show(view), browser.turns("_go", 2, 0)
    assert next(far) == "Working out the diff" and on_show(view) == before
    browser.ask("_go", 1, 1)
    assert list(far) == [] and (view.pass_index, view.rewrite_index) == (1, 0)


def test_a_move_and_a_search_both_take_effect():
    browser = Browser(view := Stepper(irkit.trace(MATMUL, PIPELINE)))
    under_way = [browser.turns("_go", 2, 0), browser.turns("_set", "query", "cf.br")]
    while under_way := [turns for turns in under_way if next(turns, None)]:
        pass
    assert (view.pass_index, view._search.passes, view._diff.rows.query) == (2, [2], "cf.br")


def test_a_move_ends_the_search_of_a_step():
    browser = Browser(view := Stepper(irkit.trace(MATMUL, PIPELINE)))
    view.query = "return"
    next(search := browser.turns("_next_line", -1))
    view.go_to(1)
    assert list(search) == [] and not view.whole


def test_a_pipeline_runs_once_and_why_not_answers_as_at_once():
    runs = []
    irkit.rewrite.define_pass("test-tally")(lambda module: runs.append(module))
    browser = Browser(view := Stepper(irkit.trace(MATMUL, "cse")))
    assert list(browser.turns("_run", "canonicalize,test-tally", False)) and len(runs) == 1
    owner = view._diff.diff[1].owner
    assert browser.ask("_why_not", owner) == _why_not(view.step, owner, view._diff.rows)
    browser.ask("_back")
    assert view.trace.spellings == ["cse"]


def test_a_large_comparison_says_that_it_shows_only_some_functions():
    edited = TEXT.replace("%same = arith.addi", "%same = arith.ori")
    comparison = irkit.diff(irkit.trace(TEXT, "symbol-dce"), irkit.trace(edited, "symbol-dce"))
    browser = Browser(view := ComparisonView(comparison))
    text = view.fallbacks()["text/plain"]
    assert "so far" in text and "arith.ori" in text and not comparison.stage.pair.whole.is_done
    version, rows = view._panes["diff"]
    assert list(browser.turns("_unfold", version, len(rows) - 1))
    assert "so far" not in view.fallbacks()["text/plain"]
    assert view._diff_rows.under(0, len(view._diff_rows) - 1) == comparison.diff


WORDS = [
    "%",
    "^",
    "#",
    "@",
    "!",
    '"',
    "//",
    "=",
    ":",
    "(",
    "<",
    "-",
    ">",
    ".",
    "$",
    "_old",
    "0",
    "12",
    "x",
    "a",
    "bb",
    "i32",
    "to",
    "dense",
    "arith.addi",
    "é",
    "٣",
    "\\",
]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*WORDS, *"%% "]), max_size=12).map("".join),
    st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20), st.just("changed")), max_size=2),
)
def test_lines_of_one_shape_are_highlighted_as_each_would_be(line, marks):
    assert highlight_by_shape(line, marks) == highlight(line, marks)

"""The test that made a pattern give up, for patterns that do not say."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
import planted
from irkit.dialects import arith
from irkit.rewrite.passes import SHIPPED

PROGRAM = """func.func @f(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  %q = arith.divsi %square, %x : i32
  return %q : i32
}"""


def declining(function):
    with planted.pattern(function):
        attempts = irkit.why_not(irkit.parse(PROGRAM).walk()[3]).attempts
    (attempt,) = [each for each in attempts if each.pattern == function.__name__]
    assert attempt.outcome == "declines"
    return attempt


def second_part(op: arith.DivSI, rewriter):
    inner = op.lhs.op
    if inner is None or not isinstance(inner, arith.AddI) or inner.lhs is op.rhs:
        return None
    return inner.rhs


def each_operand(op: arith.DivSI, rewriter):
    for value in op.operands:
        if value.op is None:
            continue
        if value.op.is_constant:
            return value
    return None


def no_rounds(op: arith.DivSI, rewriter):
    for region in op.regions:
        region.entry.erase()


def _sum_behind(value):
    return value.op if isinstance(value.op, arith.AddI) else None


def by_helper(op: arith.DivSI, rewriter):
    if (found := _sum_behind(op.lhs)) is None:
        return None
    return found.lhs


def past_its_test(op: arith.DivSI, rewriter):
    return None if op.lhs is op.rhs else {}.get(op.lhs)


def sets_the_same(op: arith.DivSI, rewriter):
    if op.lhs is op.rhs:
        return
    op.lhs = op.operands[0]


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (second_part, "needs `isinstance(op.lhs.op, arith.AddI)`"),
        (
            each_operand,
            "for each `value` in `op.operands`, needs `value.op.is_constant`"
            " or stops if `value.op is None`",
        ),
        (no_rounds, "finds nothing in `op.regions`"),
        (by_helper, "in `_sum_behind`, needs `isinstance(value.op, arith.AddI)`"),
        (past_its_test, "gets nothing from `{}.get(op.lhs)`"),
        (sets_the_same, "`op.operands[0]` is what the op has already"),
    ],
)
def test_the_condition_that_failed_is_named(function, reason):
    hook = sys.gettrace()
    assert declining(function).reason == reason
    assert sys.gettrace() is hook


def test_with_what_its_names_stood_for():
    assert declining(second_part).facts == "`op.lhs` is `%square`, from `arith.muli` on line 2"


def test_a_pattern_without_source_gives_its_line():
    scope = {"arith": arith, "__name__": "typed"}
    exec(compile("def blind(op: arith.DivSI, rewriter):\n  return None", "<typed>", "exec"), scope)
    assert "line 2 of <typed>" in declining(scope["blind"]).reason


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.booleans(), min_size=4, max_size=4))
def test_the_named_part_is_the_last_that_was_evaluated(values):
    evaluated = []

    def part(number):
        evaluated.append(number)
        return values[number]

    def mixed(op: arith.DivSI, rewriter):
        if (part(0) == 1 and not part(1)) or not (part(2) or part(3) > 0):
            return
        return

    reason = declining(mixed).reason
    last = evaluated[-1]
    assert reason.startswith(f"{'stops if' if values[last] else 'needs'} `part({last})")


def cases_with_passes():
    for path in sorted((Path(__file__).parents[2] / "ir_files").rglob("*.mlir")):
        header, _, body = path.read_text(encoding="utf-8").partition("\n")
        flags = [word.lstrip("-").partition("=") for word in shlex.split(header)]
        passes = [f"{name}{{{options}}}" for name, _, options in flags if name in SHIPPED]
        for case in body.split("// -----\n") if passes else ():
            if "expected-error" not in case:
                yield passes[0], case.partition("// expect:\n")[0]


def test_no_reason_is_empty_in_the_projects_own_files():
    seen, reasons = set(), set()
    for pipeline, text in cases_with_passes():
        name = pipeline.partition("{")[0]
        for op in irkit.parse(text).walk()[1:]:
            if (name, op.name) in seen:
                continue
            seen.add((name, op.name))
            explanation = irkit.why_not(op, pipeline)
            assert explanation.attempts or explanation.notes
            for attempt in explanation.attempts:
                assert attempt.outcome != "raises", explanation
                if attempt.outcome == "declines":
                    assert not re.search("^$|no reason|^returns from", attempt.reason), explanation
                    reasons.add(attempt.reason)
            assert not any(re.search(r"\{\w+\}", note) for note in explanation.notes)
    assert len(reasons) > 200

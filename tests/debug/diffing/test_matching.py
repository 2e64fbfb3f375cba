"""Without locations, a diff of two texts should be about as small as one by op identity."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import irkit
from irkit.debug.diffing.matching import Matching
from irkit.debug.diffing.outline import Outline
from irkit.support.errands import finish
from irkit.support.sequences import line_up


def program(seed, statements=150):
    """Few kinds of op, so that most lines have many twins."""
    rng, lines = random.Random(seed), ["func.func @f(%v0: i32, %flag: i1) -> i32 {"]
    for n in range(statements):
        kind, other = rng.choice(["addi", "muli", "xori"]), f"%v{rng.randint(max(n - 3, 0), n)}"
        if rng.random() < 0.3:
            lines.append(f"{(other := f'%c{n}')} = arith.constant {rng.randint(0, 3)} : i32")
        step = f"arith.{kind} %v{n}, {other} : i32"
        branch = f"{{\n%x = {step}\nscf.yield %x : i32\n}}"
        is_branch = rng.random() < 0.15
        lines.append(
            f"%v{n + 1} = {f'scf.if %flag -> i32 {branch} else {branch}' if is_branch else step}"
        )
    return "\n".join([*lines, f"return %v{statements} : i32", "}"])


def added(diff):
    return sum(row.sign == "+" for row in diff)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["cse", "canonicalize", "convert-scf-to-cf"])
def test_a_pass_adds_as_many_lines_in_a_log_as_in_a_trace(name, seed):
    run = irkit.trace(program(seed), name).passes[0]
    by_text = Matching(Outline(str(run.before)), Outline(str(run.module))).diff()
    assert added(by_text) <= 1.2 * added(run.diff) + 5


def test_the_start_of_a_diff_may_be_only_the_new_constants():
    body = [f"  %{n} = arith.muli %a, %a : i32" for n in range(9)]
    constants = [f"  %c{n} = arith.constant {n} : i32" for n in range(9)]
    heads = (Outline("\n".join(["func.func @f(%a: i32) {", *lines])) for lines in (body, constants))
    diff = finish(Matching(*heads).diffing_heads())
    assert [row.text for row in diff if row.sign != " "] == constants


@given(st.lists(st.integers(0, 5), max_size=40), st.lists(st.integers(0, 5), max_size=40))
def test_what_is_lined_up_is_equal_and_in_order(old, new):
    pairs = sorted(line_up([(old, new), ([x % 3 for x in old], [x % 3 for x in new])]))
    assert all(old[i] % 3 == new[j] % 3 for i, j in pairs)
    for side in zip(*pairs, strict=True):
        assert list(side) == sorted(set(side))
    assert sorted(line_up([(old, old)])) == [(i, i) for i in range(len(old))]

"""What pauses, or stops early, gives what the plain way gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from debug.diffing.test_matching import program
from debug.diffing.test_piecemeal import modules
from debug.trace.test_trace import MATMUL, PASSES
from irkit.debug.diffing import excerpt, pair, piecemeal
from irkit.debug.diffing.diff import Diff, Row
from irkit.debug.diffing.glance import glancing
from irkit.debug.diffing.steady_names import SteadyNames
from irkit.support.errands import finish

TEXT = MATMUL + "\n".join(program(n, 6).replace("@f", f"@f{n}") for n in range(8))
EDITS = [
    ("", ""),
    ("%x", "%renamed"),
    ("muli", "addi"),
    ("%v0, %v0", "%v0, %v0 {marked}"),
    ("%a, %b", "%b, %a"),
    ("%A[%i, %k]", "%B[%i, %k]"),
    ("0.0", "-0.0"),
    ("mod 4", "mod 2"),
    ("f32", "f64"),
    ("@f3", "@g3"),
    ("func.func @f5", "func.func private @f5"),
]
pipelines = st.lists(st.sampled_from(PASSES[::2] + PASSES[3:]), max_size=2).map(",".join)


@given(st.text(" +-", max_size=30), st.sets(st.integers(0, 29)), st.integers(0, 3))
def test_hunks_are_the_rows_near_a_change_or_a_note(signs, noted, context):
    diff = Diff(Row(sign, "", None) for sign in signs)
    diff.notes = {number: "" for number in noted if number < len(diff)}
    marked = [i for i, sign in enumerate(signs) if sign != " " or i in diff.notes]
    near = [i for i in range(len(diff)) if any(abs(i - j) <= context for j in marked)]
    hunks = diff.hunks(context)
    assert [i for hunk in hunks for i in hunk] == near
    assert len(hunks) == sum(i - 1 not in near for i in near)


@settings(max_examples=30)
@given(st.sampled_from(["", "lower-affine,convert-scf-to-cf"]), st.randoms(use_true_random=False))
def test_an_excerpt_that_pauses_has_the_same_lines(pipeline, rng):
    module = irkit.apply(TEXT, pipeline)
    names, roots = SteadyNames(module).names, rng.choice([[module], module.children()])
    some = rng.sample(list(excerpt.descend(roots)), 4)
    shown = rng.choice([None, excerpt.surroundings(some, 2)])
    whole, limit = excerpt.excerpt(roots, names, shown)[0], rng.choice([None, 5, 40])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(piecemeal, "_LINES_AT_ONCE", 3)
        patch.setattr(excerpt, "_FEW_LINES", 0)
        listing, is_cut = finish(excerpt.excerpting(roots, names, shown, limit))
    assert listing == (whole.lines[:limit], whole.owners[:limit])
    assert is_cut == (listing != whole)


@pytest.mark.filterwarnings("ignore:(?s).*unknown op")
def test_a_glance_tells_modules_apart_and_sees_their_resources():
    seen = {}
    for module in modules():
        glance, text = finish(glancing(module)), str(module)
        assert glance.names_resource() == ("dense_resource<" in text)
        kin = seen.setdefault((glance.size, len(glance.parts)), [])
        assert all(printed == text for other, printed in kin if other == glance)
        kin.append((glance, text))
    assert len(seen) > 30


@given(st.sampled_from(EDITS), pipelines, pipelines, st.booleans())
def test_a_first_diff_marks_a_line_if_the_whole_does(edit, ours, theirs, is_text):
    a, b = irkit.apply(TEXT, ours), irkit.apply(TEXT.replace(*edit), theirs)
    a, b = map(str, (a, b)) if is_text else (a, b)
    compared = pair.Pair(lambda read: read(a), lambda read: read(b))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pair, "_MANY_OPS", 0)
        patch.setattr(pair, "_FIRST_OPS", 1)
        first = compared.first.result()
    whole = compared.whole.result()
    assert bool(first.hunks()) == bool(whole.hunks())
    if first.is_cut:
        assert first[0].text.lstrip().startswith("func.func") and len(first) < len(whole)
    elif first:
        assert first == whole
    if (edit, ours) == (EDITS[0], theirs):
        assert finish(glancing(a)) == finish(glancing(b))


@settings(max_examples=25)
@given(st.sampled_from(EDITS[:3]), pipelines, pipelines, st.booleans())
def test_each_stage_of_two_traces_is_as_its_modules_compare(edit, ours, theirs, is_branch):
    a = irkit.trace(TEXT, ours)
    b = a.rerun(theirs) if is_branch else irkit.trace(TEXT.replace(*edit), theirs)
    states = [a.input, b.input]
    for stage in irkit.diff(a, b).stages:
        states = [
            run.module if run else x for run, x in zip((stage.a, stage.b), states, strict=True)
        ]
        plain = irkit.diff(*states)
        assert (stage.has_marks, stage.diff) == (bool(plain), plain.diff)

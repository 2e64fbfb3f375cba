"""Passes as the tree that they ran in."""

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from irkit.debug.trace.protocol import Step
from irkit.present.pass_tree import Fold, pass_tree, span_of, unfolded


def run(name, path="", inside=None, ran_on=None):
    step = Step()
    step.name, step.path, step.inside = name, tuple(path.split()), inside
    step.ran_on = ran_on or (f"{step.path[-1]} @x" if path else "builtin.module")
    return step


def shape(items):
    return [(x.label, shape(x.items)) if isinstance(x, Fold) else x for x in items]


def test_passes_in_a_row_on_one_kind_of_op_are_a_fold():
    paths = ["", "exe", "exe func", "exe func", "exe", "", "func", "", "exe func", "exe func"]
    assert shape(pass_tree([run("p", path) for path in paths])) == [
        *(0, ("exe @x", [1, ("func @x", [2, 3]), 4]), 5),
        *(6, 7, ("func @x", [8, 9])),  # no fold holds just one item
    ]


def test_a_pass_comes_last_in_the_fold_of_those_that_it_ran():
    outer = run("translate", "exe")
    inline = run("inline", "exe module", outer)
    inner = [run("cse", "exe module func", inline, ran_on) for ran_on in ("2 func", "3 func")]
    assert shape(pass_tree([run("first"), *inner, inline, outer])) == [
        0,
        (
            "translate on exe @x",
            [("inline on module @x", [("2 func and others", [1, 2]), 3]), 4],
        ),
    ]


PATHS = st.lists(st.sampled_from("ab"), max_size=3).map(" ".join)
PIPELINES = st.recursive(
    st.just([]), lambda inner: st.lists(st.tuples(PATHS, inner), max_size=5), max_leaves=20
)


def flattened(pipeline, outer=None):
    for path, inner in pipeline:
        step = run("p", path, outer)
        yield from flattened(inner, step)
        yield step


@seed(16)
@settings(max_examples=60, deadline=None)
@given(PIPELINES)
def test_every_pass_is_there_once_and_in_order(pipeline):
    passes = list(flattened(pipeline))
    rows = [item for item, _ in unfolded(pass_tree(passes), lambda _: True)]
    assert [item for item in rows if isinstance(item, int)] == list(range(len(passes)))
    for fold in (item for item in rows if isinstance(item, Fold)):
        assert len(fold.items) > 1
        assert [index for item in fold.items for index in span_of(item)] == list(fold.span)

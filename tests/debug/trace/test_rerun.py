"""Running another pipeline from a trace: it ends where a full run does, and repeats no work."""

import copy
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.interactiveshell import InteractiveShell

import irkit
import support
from debug.trace.test_trace import MATMUL, exact
from irkit import ir
from irkit.debug.trace.journal import recording
from irkit.ir import links
from irkit.rewrite import define_pass

TENSORS = """
func.func private @twice(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = arith.addf %x, %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = call @twice(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %z = arith.mulf %y, %x : tensor<4xf32>
  return %z : tensor<4xf32>
}
"""
RUNS = [
    (MATMUL, "lower-affine,convert-scf-to-cf,convert-to-llvm"),
    (MATMUL, "affine-loop-unroll{unroll-factor=2},affine-loop-tile{tile-size=2},canonicalize,cse"),
    (
        TENSORS,
        "inline,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries},"
        "convert-linalg-to-loops,convert-scf-to-cf,finalize-memref-to-llvm,convert-func-to-llvm,"
        "convert-arith-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts",
    ),
]
PASSES = ["lower-affine", "canonicalize", "cse", "loop-invariant-code-motion", "convert-to-llvm"]
pipelines = st.lists(st.sampled_from([*PASSES, "convert-scf-to-cf"]), max_size=3)


@pytest.fixture
def ran(monkeypatch):
    """The names of the passes that traces run."""
    names, run_pass = [], recording.run_pass

    def counting(module, invocation, **options):
        names.append(invocation.name)
        return run_pass(module, invocation, **options)

    monkeypatch.setattr(recording, "run_pass", counting)
    return names


def rest_after(trace, index, step):
    run = trace.passes[index]
    return trace.pipeline(index + (step in (run, *run.rewrites[-1:])))


def story(trace):
    return [[(x.pattern, str(x.diff)) for x in run.rewrites] for run in trace.passes]


@pytest.mark.parametrize(("text", "pipeline"), RUNS, ids=["llvm", "loops", "tensors"])
def test_going_on_from_every_step_ends_where_the_full_run_does(text, pipeline):
    trace = irkit.trace(text, pipeline)
    end = str(trace.result)
    for index, run in enumerate(trace.passes):
        for step in run, *run.rewrites:
            rest = trace.rerun(rest_after(trace, index, step), step)
            assert (str(rest.input), str(rest.result)) == (str(step.module), end)


@settings(max_examples=10)
@given(st.sampled_from(RUNS), st.sampled_from(PASSES[1:]), st.data())
def test_going_on_twice_and_with_another_pass_at_the_end(case, last, data):
    trace = irkit.trace(*case)
    for _ in range(2):
        index = data.draw(st.integers(0, len(trace.passes) - 1))
        step = data.draw(st.sampled_from([trace.passes[index], *trace.passes[index].rewrites]))
        trace = trace.rerun(",".join(filter(None, [rest_after(trace, index, step), last])), step)
    assert exact(trace.result) == exact(irkit.apply(case[0], f"{case[1]},{last},{last}"))
    assert trace.input_census().dialects.total() == len(trace.input.walk()) - 1
    assert trace.lineage(trace.result.walk()[-1]).came_from


@settings(max_examples=6)
@given(st.lists(pipelines, min_size=3, max_size=3), st.booleans())
def test_an_edited_pipeline_tells_the_story_of_a_fresh_one_and_spares_the_old(tails, is_read):
    passes, traces = ["lower-affine"], [irkit.trace(MATMUL, "lower-affine")]
    for tail in tails:
        passes = passes[: max(len(passes) - 1, 1)] + tail
        if is_read:
            story(traces[-1])
        traces.append(traces[-1].rerun(",".join(passes)))
    for trace in traces[::-1]:
        fresh = irkit.trace(MATMUL, trace.pipeline())
        assert story(trace) == story(fresh)
        assert exact(trace.passes[-1].module) == exact(fresh.passes[-1].module)


def test_a_new_pass_finds_users_in_the_order_of_a_full_run(ran):
    seen = []

    @define_pass("test-users")
    def look(module):
        order = {op: number for number, op in enumerate(module.walk())}
        seen.append([[order[x] for x in r.users] for op in order for r in op.results])

    text = """func.func @f(%x: i8) -> i8 {
      %a = arith.muli %x, %x : i8
      %b = arith.muli %x, %x : i8
      %c = arith.subi %b, %x : i8
      %d = arith.addi %a, %c : i8
      return %d : i8
    }"""
    irkit.trace(text, "cse,test-users")
    trace = irkit.trace(text, "cse,convert-to-llvm")
    ran.clear()
    trace.rerun("cse,test-users")
    irkit.trace(trace.passes[0].module, "test-users")
    assert ran == ["test-users"] * 2
    assert seen[0] == seen[1] != seen[2]


CELLS = {
    "helper": "def wanted(): return 1",
    "settings": "options = {'is_on': True}",
    "set": "mine = PatternSet()",
    "own pattern": "@mine.add\ndef idle(op: arith.MulF, rewriter): runs.append(wanted())",
    "pass": "@define_pass('mine')\ndef run(op): options['is_on'] and apply_greedily(op, mine)",
    "last pass": "@define_pass('last')\ndef last(op): pass",
    "shared pattern": "@simplify.add\ndef shared(op: arith.MulF, rewriter): runs.append(0)",
}


@pytest.fixture
def cell():
    shell = InteractiveShell.instance()

    def run(name, code=None):
        shell.run_cell(code or CELLS[name], store_history=True, cell_id=name).raise_error()

    run("imports", "from irkit.rewrite import *\nfrom irkit.dialects import arith\nruns = []")
    for name in CELLS:
        run(name)
    yield run
    for name in CELLS:
        run(name, "pass")
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    ("name", "code", "first"),
    [
        ("other", "runs.clear(); unrelated = 1", 3),
        ("last pass", None, 2),
        ("pass", None, 1),
        ("own pattern", None, 1),
        ("helper", None, 1),
        ("other", "options['is_on'] = False", 1),
        ("shared pattern", None, 0),
        ("shared pattern", "pass", 0),
    ],
)
def test_what_a_cell_has_redefined_runs_again(cell, ran, name, code, first):
    trace = irkit.trace(MATMUL, "canonicalize,mine,last,cse")
    cell(name, code)
    ran.clear()
    trace.rerun("canonicalize,mine,last,lower-affine")
    assert ran == ["canonicalize", "mine", "last", "lower-affine"][first:]


KNOBS = {
    "variable": ("k0 = 0", "k0", "k0 = N"),
    "function": ("def k1(): return 0", "k1()", "def k1(): return N"),
    "beside a count": ("k2 = dict(n=0, runs=0)", "k2['n']", "k2['n'] = N"),
    "namespace": (
        "k3 = types.SimpleNamespace(a=types.SimpleNamespace(n=0))",
        "k3.a.n",
        "k3.a.n = N",
    ),
    "array": ("k4 = numpy.zeros(2, int)", "k4[1]", "k4[1] = N"),
    "slider": ("k5 = ipywidgets.IntSlider()", "k5.value", "k5.value = N"),
    "base class": ("class B: n = 0\nclass K6(B): pass", "K6.n", "B.n = N"),
    "slots": ("class K7: __slots__ = 'n',\nk7 = K7(); k7.n = 0", "k7.n", "k7.n = N"),
    "property": ("n8 = 0\nclass K8: n = property(lambda _: n8)", "K8().n", "n8 = N"),
    "static": ("n9 = 0\nclass K9: n = staticmethod(lambda: n9)", "K9.n()", "n9 = N"),
    "own file": (
        "ka = types.ModuleType('ka'); exec('n=0\\ndef f(): return n', vars(ka))",
        "ka.f()",
        "ka.n = N",
    ),
    "environment": ("os.environ['KB'] = '0'", "int(os.environ['KB'])", "os.environ['KB'] = 'N'"),
    "ir": (
        "kc = arith.Constant(ir.IntegerAttr(ir.i32, 0))",
        "kc.value.value",
        "kc.value = ir.IntegerAttr(ir.i32, N)",
    ),
    "pattern": (
        "@simplify.add\ndef kd(op: arith.MulF, rewriter): pass",
        "0",
        "@simplify.add\ndef kd(op: arith.MulF, rewriter): return op.operands[N % 2]",
    ),
}
STAMP = """@define_pass('stamp')
def stamp(module):
    k2['runs'] += 1
    module.children()[0].sym_name = 'f' + ''.join(map(str, [{}]))
"""


def test_a_rerun_is_a_fresh_run_whatever_cells_have_changed(cell, monkeypatch):
    monkeypatch.setenv("KB", "0")
    cell("imports", "import ipywidgets, numpy, os, types\nfrom irkit import ir")
    for name, (code, _, _) in KNOBS.items():
        cell(name, code)
    cell("stamp", STAMP.format(", ".join(read for _, read, _ in KNOBS.values())))
    numbers = itertools.count(1)

    @settings(max_examples=3)
    @given(st.permutations(list(KNOBS)), st.data())
    def check(names, data):
        trace = irkit.trace(MATMUL, "stamp,canonicalize")
        for name in names:
            cell(
                name if name == "pattern" else "edit",
                KNOBS[name][2].replace("N", str(next(numbers))),
            )
            trace = trace.rerun(f"stamp,canonicalize,{data.draw(st.sampled_from(PASSES[:4]))}")
            assert story(trace) == story(irkit.trace(MATMUL, trace.pipeline())), name

    try:
        check()
    finally:
        cell("pattern", "pass")


def test_a_conversion_is_finished_even_if_it_has_to_run_again(cell, ran):
    trace = irkit.trace(*RUNS[0])
    cell("shared pattern")
    ran.clear()
    rest = trace.rerun("convert-to-llvm", trace.passes[2].rewrites[9])
    assert (ran, str(rest.result)) == (["convert-to-llvm"], str(trace.result))
    assert len(rest.passes[0].rewrites) == len(trace.passes[2].rewrites) - 10


def test_a_pass_that_now_goes_another_way_starts_from_the_step():
    trace = irkit.trace(MATMUL, "lower-affine")
    define_pass("lower-affine")(lambda module: None)
    try:
        step = trace.passes[0].rewrites[0]
        assert str(trace.rerun("lower-affine", step).result) == str(step.module)
    finally:
        irkit.rewrite.passes.passes.retract(lambda entry: "lower-affine" in entry.about)


def test_a_run_that_goes_wrong_leaves_the_trace_whole():
    @define_pass("test-interrupted")
    def interrupted(module):
        module.children()[0].sym_name = "renamed"
        module.children()[0].erase()
        links.unlink(module.children()[0])  # a move that the journal has not heard of yet
        raise KeyboardInterrupt

    trace = irkit.trace(MATMUL, "lower-affine,cse")
    define_pass("test-nosy")(lambda module: trace.input)
    states = exact(trace.result), exact(trace.input)
    with pytest.raises(KeyboardInterrupt):
        trace.rerun("lower-affine,test-interrupted")
    assert "cannot read the trace" in str(trace.rerun("lower-affine,test-nosy").error)
    assert (exact(trace.result), exact(trace.input)) == states


def test_a_failure_has_a_reproducer():
    trace = irkit.trace(MATMUL, "cse,convert-to-llvm{dynamic}")
    flag = "--pass-pipeline=builtin.module(convert-to-llvm{dynamic})"
    assert trace.reproducer.startswith(f"// RUN: irkit-opt '{flag}' %s\n")
    assert "does not support 'dynamic'" in support.irkit_opt(trace.reproducer, flag).stderr
    assert isinstance(trace.error, ir.Error) and irkit.trace(MATMUL, "cse").reproducer is None


def test_going_on_in_a_tools_pass_that_blame_has_split():
    trace = irkit.trace(MATMUL, "cse,canonicalize,lower-affine", tool=support.tool("mlir-opt-22"))
    split = trace.with_split(1, [copy.copy(trace.passes[1]) for _ in range(3)])
    rests = [split.pipeline(first) for first in (2, 3, 4)]
    assert rests == [*["--canonicalize --lower-affine"] * 2, "--lower-affine"]

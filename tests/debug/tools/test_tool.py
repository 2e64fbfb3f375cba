"""Traces through an external tool, and lineage."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import irkit
import support
from irkit.debug.tools.pipeline import split_pipeline
from irkit_widgets.stepper import Stepper

MOCK = r'''
"""irkit-opt, with a named pipeline and some passes that misbehave."""
import os, signal, sys, time
from irkit.cli.opt import main
from irkit.rewrite import define_pass

@define_pass("crash")
def crash(module):
    print("mock: Pass.cpp:3: run(): Assertion `ok' failed.\nStack dump:", file=sys.stderr)
    print(" #4 0x00007f0000001000 mlir::Oops::run() Pass.cpp:3", file=sys.stderr, flush=True)
    os.kill(os.getpid(), signal.SIGTERM)

define_pass("hang")(lambda module: time.sleep(60))
define_pass("dawdle")(lambda module: time.sleep(0.7))
define_pass("refuse")(lambda module: sys.exit("<stdin>:4:12: error: cannot lower this\n  x\n  ^\n<stdin>:1:1: note: in here"))
define_pass("grumble")(lambda module: print("<stdin>:2:3: warning: slow", file=sys.stderr))
with open(os.path.join(os.path.dirname(__file__), "runs"), "a") as runs:
    print(*sys.argv[1:], file=runs)
sys.exit(main([x for flag in sys.argv[1:] for x in (["--canonicalize", "--cse"] if flag == "--tidy" else [flag])]))
'''

PROGRAM = """\
func.func @f(%x: index, %m: memref<8xindex>) {
  %zero = arith.constant 0 : index
  %same = arith.addi %x, %zero : index
  %twice = arith.muli %same, %x : index loc("model.py":7:1)
  affine.for %i = 0 to 8 {
    affine.store %twice, %m[%i] : memref<8xindex>
  }
  return
}"""

MATMUL = """
func.func @matmul(%a: tensor<4x8xf32>, %b: tensor<8x4xf32>, %c: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<4x8xf32>, tensor<8x4xf32>)
                     outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}"""
TO_LLVM = (
    "--one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops --canonicalize "
    "--convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts"
)


@pytest.fixture(scope="module")
def mock(tmp_path_factory):
    script = tmp_path_factory.mktemp("a folder; with $marks") / "mock.py"
    script.write_text(MOCK)
    return [sys.executable, str(script)]


@pytest.fixture(scope="module")
def traced(mock):
    return irkit.trace(PROGRAM, "--tidy --verify-each --lower-affine", tool=mock)


def find(module, name):
    return next(op for op in module.walk() if op.name == name)


def names(relatives):
    return sorted({relative.name for relative in relatives})


def test_it_has_the_shape_of_a_native_trace(traced):
    native = irkit.trace(PROGRAM, "canonicalize,cse,lower-affine")
    assert traced.error is traced.reproducer is None
    assert traced.tool.command[-1] == "--verify-each"
    assert (str(traced.input), str(traced.result)) == (str(native.input), str(native.result))
    for ours, theirs in zip(native.passes, traced.passes, strict=True):
        assert (ours.name, ours.changed) == (theirs.name, theirs.changed)
        assert (str(ours.before), str(ours.module)) == (str(theirs.before), str(theirs.module))
    assert "lower-affine" in traced._repr_mimebundle_()["text/plain"]


def test_locations_come_out_as_they_went_in(traced):
    assert "irkit" not in traced.passes[-1].text
    assert str(find(traced.result, "arith.muli").location) == 'loc("model.py":7:1)'


def test_lineage_is_the_same_native_and_through_a_tool(traced):
    for trace in traced, irkit.trace(PROGRAM, "canonicalize,cse,lower-affine"):
        assert names(trace.lineage(find(trace.result, "memref.store")).came_from) == [
            "affine.store"
        ]
        loop = trace.lineage(find(trace.passes[0].module, "affine.for"))
        assert [generation.after for generation in loop] == [
            "input",
            *(p.name for p in trace.passes),
        ]
        assert {"arith.constant", "scf.for"} <= set(names(loop.became))
        assert "memref.store" not in names(loop.became)
        gone = trace.lineage(find(trace.input, "arith.addi"))
        assert gone.became == []
        assert repr(gone).endswith("canonicalize  // gone")
        with pytest.raises(irkit.Error, match="not from"):
            trace.lineage(irkit.parse(PROGRAM))


def test_the_stepper_gives_the_lineage_of_a_row(traced):
    stepper = Stepper(traced)
    stepper.go_to(2)
    diff = stepper._shown["diff"]
    texts = ["".join(text for _, text in row.spans) for row in diff["pages"]["0"]]
    clicked = next(row for row, text in enumerate(texts) if "affine.store" in text)
    entries = stepper._lineage("diff", diff["version"], clicked)["entries"]
    shown = [(entry["after"], entry["spans"][0][1]) for entry in entries]
    assert shown == [("input", "affine.store"), ("lower-affine", "memref.store")]
    assert entries[1]["links"][0]["place"][0] == 2


def test_copies_descend_from_their_original():
    trace = irkit.trace(PROGRAM, "affine-loop-unroll{unroll-factor=4}")
    became = trace.lineage(find(trace.input, "affine.store")).became
    assert [relative.name for relative in became] == ["affine.store"] * 4


def test_errors_point_into_the_input(mock):
    trace = irkit.trace(PROGRAM, "grumble,refuse,cse", tool=mock)
    assert [(run.name, run.failed) for run in trace.passes] == [
        ("grumble", False),
        ("refuse", True),
    ]
    assert trace.passes[0].diagnostics[0].severity == "warning"
    [error] = trace.passes[1].diagnostics
    assert (error.message, error.line, error.notes[0].message) == (
        "cannot lower this",
        4,
        "in here",
    )
    assert "%twice = arith.muli" in trace._repr_mimebundle_()["text/plain"]
    with pytest.raises(irkit.Error, match="cannot lower this"):
        trace.result  # noqa: B018


def test_a_crash_keeps_the_steps_and_offers_a_reproducer(mock, tmp_path):
    trace = irkit.trace(PROGRAM, "canonicalize,crash,cse", tool=mock)
    assert [run.name for run in trace.passes] == ["canonicalize", "crash"]
    for words in "crashed with SIGTERM", "Assertion `ok' failed", "in mlir::Oops::run Pass.cpp:3":
        assert words in str(trace.error)
    assert str(irkit.parse(trace.reproducer)) == str(trace.passes[0].module)
    command = shlex.split(trace.reproducer.partition("\n")[0].removeprefix("// RUN:"))
    rerun = subprocess.run(command[:-1], input=trace.reproducer, capture_output=True, text=True)
    assert rerun.returncode < 0


def test_the_timeout_is_for_each_pass(mock):
    trace = irkit.trace(PROGRAM, "dawdle," * 5 + "hang,cse", tool=mock, timeout=3)
    assert [run.failed for run in trace.passes] == [False] * 5 + [True]
    assert "timed out after 3 s" in str(trace.error)


def test_the_tool_runs_once_with_the_users_flags(mock):
    runs = Path(mock[1]).with_name("runs")
    runs.write_text("")
    trace = irkit.trace(PROGRAM, "--tidy --lower-affine", tool=mock)
    assert repr(trace) and trace.result and all(row.seconds < 1 for row in trace.table())
    [flags] = runs.read_text().splitlines()
    assert flags.startswith("--tidy --lower-affine --mlir-")


def test_what_cannot_start_is_an_error(mock):
    with pytest.raises(irkit.Error, match="pass a list"):
        irkit.trace(PROGRAM, "cse", tool="no-such-opt --flag")
    with pytest.raises(irkit.Error, match=r"<input>:1:\d+: error: "):
        irkit.trace("func.func @f( {", "", tool=mock)
    with pytest.raises(irkit.Error, match="ran no pass"):
        irkit.trace(PROGRAM, "--verify-each", tool=mock)


@pytest.mark.parametrize(
    ("pipeline", "flags"),
    [
        ("a, b{x=1,2 y={p,q}}", ["--a", "--b=x=1,2 y={p,q}"]),
        ("-a --b='x=1 y=2' --c x=1", ["--a", "--b=x=1 y=2", "--c=x=1"]),
        ("f.f(a),b", ["--pass-pipeline=builtin.module(f.f(a))", "--b"]),
        (
            "--pass-pipeline 'any(f.f(a{x=1}), b)'",
            ["--pass-pipeline=any(f.f(a{x=1}))", "--pass-pipeline=any(b)"],
        ),
    ],
)
def test_pipelines_split(pipeline, flags):
    assert [entry.flag for entry in split_pipeline(pipeline)] == flags


@pytest.mark.parametrize("pipeline", ["a(", "a{", "a)", "a b", "{", "a{}{}", "--a='", "(a)"])
def test_bad_pipelines(pipeline):
    with pytest.raises(irkit.Error, match="pipeline"):
        split_pipeline(pipeline)


def test_a_matmul_steps_to_llvm_live_and_from_a_log(tmp_path):
    live = irkit.trace(MATMUL, TO_LLVM, tool=support.tool("mlir-opt-22"))
    assert names(live.lineage(find(live.result, "llvm.fmul")).came_from) == ["linalg.matmul"]
    ran = support.run_tool("mlir-opt-22", MATMUL, *TO_LLVM.split(), "--mlir-print-ir-after-all")
    assert str(live.result) == ran.stdout.strip()
    (tmp_path / "log").write_text(ran.stderr)
    saved = irkit.load_dump(tmp_path / "log")
    assert [(p.name, str(p.module)) for p in saved.passes] == [
        (p.name, str(p.module)) for p in live.passes
    ]

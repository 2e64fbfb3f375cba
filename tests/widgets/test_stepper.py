"""The stepper's lazy diffs, filter, reruns and saved page, without a browser."""

import subprocess
from functools import partial
from itertools import islice

import pytest

import irkit
import support
from debug.trace.test_trace import MATMUL
from irkit.cli.main import main
from irkit.debug.diffing import excerpt
from irkit.debug.diffing.diff import GAP, Lens
from irkit.debug.trace.journal import ancestry as journal_ancestry
from irkit.debug.trace.journal import history
from irkit.rewrite.steps import step
from irkit.support.errands import finish
from irkit_widgets.stepper import Stepper, page
from irkit_widgets.stepper.diff import StepDiff

TO_LLVM = "lower-affine,canonicalize,convert-scf-to-cf,cse,canonicalize,convert-to-llvm"
LOOPS = "affine-loop-unroll{unroll-factor=2},lower-affine,loop-invariant-code-motion,cse"


def chain(length):
    """One function, where only the op in the middle folds."""
    lines = [f"%v{i + 1} = arith.muli %v{i}, %v{i} : i32" for i in range(length)]
    lines[length // 2] = f"%v{length // 2 + 1} = arith.andi %v{length // 2}, %v{length // 2} : i32"
    return "\n".join(["func.func @f(%v0: i32) -> i32 {", *lines, f"return %v{length} : i32", "}"])


def changes(diff):
    return sorted((row.sign, row.text) for row in diff if row.sign != " ")


def texts(rows):
    return ["".join(text for _, text in rows[i].spans).strip() for i in range(len(rows))]


@pytest.mark.parametrize("pipeline", [TO_LLVM, LOOPS])
def test_printing_only_what_is_near_misses_no_change(pipeline, monkeypatch):
    trace = irkit.trace(MATMUL, pipeline)
    steps = [step for run in trace.passes for step in (run, *run.rewrites)]
    complete = [step.diff for step in steps]
    monkeypatch.setattr(history, "_MANY_NODES", 1)
    sparse = [step.diff for step in steps]
    assert list(map(changes, sparse)) == list(map(changes, complete))
    assert any(row.text.strip() == GAP for diff in sparse for row in diff)


def test_a_large_function_is_printed_as_it_is_unfolded():
    [rewrite] = irkit.trace(chain(1200), "canonicalize").passes[0].rewrites
    assert len(rewrite.diff) < 30
    shown, sizes = StepDiff(rewrite, None), []
    while folds := [row for row in range(len(shown.rows)) if shown.rows.hidden(row) is not None]:
        finish(shown.unfolding(folds[0]))
        sizes.append(len(shown.rows))
    assert 100 < sizes[0] < 500
    assert sum("arith.muli" in text for text in texts(shown.rows)) == 1200


@pytest.mark.parametrize("many_changes", [1, 10**6])
def test_a_long_diff_comes_in_parts(many_changes, monkeypatch):
    monkeypatch.setattr("irkit_widgets.stepper.diff._FIRST_LINES", 10)
    monkeypatch.setattr(history, "_MANY_CHANGES", many_changes)
    text = "".join(MATMUL.replace("@", f"@copy{i}_") for i in range(5))
    run = irkit.trace(text, "lower-affine").passes[0]
    shown = StepDiff(run, None)
    assert texts(shown.rows)[-1] == "show more of this diff"
    while shown.diff.is_cut:
        finish(shown.unfolding(len(shown.rows) - 1))
    assert (shown.rows.added, shown.rows.removed) == (135, 50)


@pytest.mark.parametrize("pipeline", [TO_LLVM, LOOPS])
def test_skipping_to_the_first_change_misses_none(pipeline, monkeypatch):
    def stripped(diff):
        return [(sign, text.strip()) for sign, text in changes(diff)]

    trace = irkit.trace(chain(30).replace("andi", "muli") + MATMUL, pipeline)
    steps = [step for run in trace.passes for step in (run, *run.rewrites)]
    complete = [sorted(stripped(step.diff)) for step in steps]
    monkeypatch.setattr(history, "_MANY_CHANGES", 1)
    monkeypatch.setattr(excerpt, "_SHORTEST_SKIP", 0)
    skipping = [step.diff_through(Lens(max_lines=1000)) for step in steps]
    assert [sorted(stripped(diff)) for diff in skipping] == complete
    assert any(row.text.strip() == GAP for diff in skipping for row in diff)


@pytest.mark.parametrize("kind", ["tool", "dump"])
@pytest.mark.parametrize("shape", ["many functions", "one function"])
def test_the_start_of_a_long_text_diff_is_that_of_the_whole(kind, shape, tmp_path, monkeypatch):
    monkeypatch.setattr("irkit_widgets.stepper.diff._FIRST_LINES", 50)
    text = "".join(chain(9).replace("@f", f"@f{i}") for i in range(100))
    if shape == "one function":
        text = chain(1200).replace("0 = arith.muli", "0 = arith.andi")
    run = text_trace(kind, text, ["--canonicalize"], tmp_path).passes[0]
    shown = StepDiff(run, None)
    assert shown.diff.is_cut and "matching" not in vars(run)
    assert shown.diff.hunks() and shown.diff == run.diff[: len(shown.diff)]


def text_trace(kind, text, flags, folder):
    tool = support.tool("mlir-opt-22")
    if kind == "tool":
        return irkit.trace(text, " ".join(flags), tool=tool)
    command = [tool, *flags, "--mlir-print-ir-before-all", "--mlir-print-ir-after-all"]
    log = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stderr
    (folder / "dump.log").write_text(log)
    return irkit.load_dump(folder / "dump.log")


def test_a_large_log_is_counted_after_it_is_shown(tmp_path, monkeypatch):
    monkeypatch.setattr("irkit.debug.trace.log.saved._SMALL_LOG", 0)
    text = "".join(chain(9).replace("@f", f"@f{i}") for i in range(400))
    stepper = Stepper(text_trace("dump", text, ["--canonicalize"], tmp_path))
    assert stepper._shown["isUncounted"] and stepper._shown["diff"]["count"]
    stepper._count()
    assert "-400 ops" in stepper.fallbacks()["text/plain"]


def test_values_that_go_to_different_regions_keep_their_own_names(tmp_path):
    text = """func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
      %a = arith.addf %x, %x : tensor<4xf32>
      %b = arith.mulf %a, %x : tensor<4xf32>
      return %b : tensor<4xf32>
    }"""
    diff = text_trace("tool", text, ["--convert-elementwise-to-linalg"], tmp_path).passes[0].diff
    assert [row.text.split(" : ")[0].strip() for row in diff if row.sign == "-"] == [
        "%0 = arith.addf %arg0, %arg0",
        "%1 = arith.mulf %0, %arg0",
    ]


def test_invalid_ir_opens_at_the_rewrite_that_made_it():
    @step
    def hoist(op):
        op.move_before(op.block.first)

    @irkit.rewrite.define_pass("hoist")
    def hoist_all(module):
        for op in module.children()[0].children()[:-1]:
            hoist(op)

    lines = ["%a = arith.constant 1 : i8", "%b = arith.constant 2 : i8"]
    lines += ["%c = arith.addi %a, %a : i8", "%d = arith.constant 3 : i8"]
    stepper = Stepper(irkit.trace(f"func.func @f() {{ {' '.join(lines)} return }}", "hoist"))
    assert stepper.step.root == "arith.addi" and stepper._shown["isFlagged"]
    assert "does not dominate" in stepper.fallbacks()["text/plain"]
    stepper.rewrite_index += 1
    assert stepper._shown["diagnostics"] == []


def test_a_row_has_the_turns_of_its_lineage():
    trace = irkit.trace(MATMUL, TO_LLVM)
    owners = {row.owner for row in trace.passes[0].diff if row.text.strip().startswith("%dot")}
    loop = next(op for op in trace.input.walk() if op.results and op.name == "affine.for")
    turns = trace.lineage(loop).turns()
    assert [turn.after for turn in turns][:3] == ["input", "lower-affine", "convert-scf-to-cf"]
    assert finish(trace.tracing_row(0, min(owners))) == turns
    with pytest.raises(TypeError, match="expected an op"):
        trace.lineage("%dot")


@pytest.fixture(params=["native", "tool", "dump"])
def trace(request, tmp_path):
    if request.param == "native":
        return irkit.trace(MATMUL, "lower-affine,canonicalize")
    return text_trace(request.param, MATMUL, ["--lower-affine", "--canonicalize"], tmp_path)


def test_every_kind_of_trace_is_counted_filtered_drawn_and_rerun(trace, tmp_path):
    stepper = Stepper(trace)
    assert stepper._overview["functions"] == ["matmul", "other"]
    assert "+17 ops" in stepper.fallbacks()["text/plain"]
    stepper.pass_index, stepper.function = 1, "other"
    text = stepper.fallbacks()["text/plain"]
    assert "arith.addi" in text and "memref" not in text
    stepper.mode = "graph"
    assert stepper._shown["graph"]["marked"]
    assert "convert-scf-to-cf" in stepper._pass_names()
    assert stepper._run("convert-scf-to-cf", True) == []
    assert "cf.br" in str(stepper.trace.result) and stepper.function is None
    stepper._back()
    assert (stepper.trace, stepper.pass_index) == (trace, 1)
    stepper.run(trace.pipeline())
    assert [run.name for run in stepper.trace.passes] == ["lower-affine", "canonicalize"]
    trace.save_html(tmp_path / "page.html")
    assert "matmul" not in (tmp_path / "page.html").read_text()


def test_a_rewrite_outside_the_filter_lifts_it():
    stepper = Stepper(irkit.trace(MATMUL, "lower-affine"))
    stepper.function = "other"
    stepper.rewrite_index = 2
    assert (stepper.function, stepper._shown["position"]) == (None, 3)


def test_running_no_passes_and_coming_back():
    stepper = Stepper(irkit.trace(MATMUL, "cse,lower-affine"))
    stepper.run("")
    assert stepper.fallbacks()["text/plain"] == "no passes"
    stepper.run("func.func(cse)")
    assert stepper.step.name == "cse" and stepper.trace.pipeline() == "func.func(cse)"


def test_the_view_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "k.mlir").write_text(MATMUL)
    (tmp_path / "k.log").write_text("// -----// IR Dump After CSE (cse) //----- //\nmodule {\n}\n")
    assert main(["view", "k.mlir", "lower-affine,cse"]) == 0
    assert main(["view", "k.mlir", "--lower-affine", "-o", "flags.html"]) == 0
    assert main(["view", "k.log", "-o", "log.html"]) == 0
    assert capsys.readouterr().out.split() == ["k.html", "flags.html", "log.html"]
    assert (tmp_path / "log.html").read_text().startswith("<!doctype html>")

    monkeypatch.setattr("irkit_widgets.stepper.page.LIMITS", page.LIMITS._replace(steps=3))
    assert main(["view", "k.mlir", "lower-affine", "--passes-only"]) == 0
    for arguments, message in [
        (["k.mlir", "lower-affine"], "holds up to 3 steps"),
        (["k.mlir"], "name passes"),
        (["k.mlir", "cse", "-o", "k.mlir"], "would overwrite"),
        (["k.mlir", "cse", "-o", "no/page.html"], "cannot write"),
        (["absent.log"], "absent.log"),
    ]:
        assert main(["view", *arguments]) == 1
        assert message in capsys.readouterr().err


def test_working_ahead_in_a_log_changes_no_answer(tmp_path, monkeypatch):
    def answers(trace):
        (run,) = trace.passes
        return list(run.diff), [finish(trace.tracing_row(0, row.owner)) for row in run.diff]

    monkeypatch.setattr("irkit.debug.trace.log.saved._SMALL_LOG", 0)
    for module in "outline", "matching", "descent":
        monkeypatch.setattr(f"irkit.debug.diffing.{module}.AT_ONCE", 5)
    expected = answers(text_trace("dump", MATMUL, ["--lower-affine"], tmp_path))
    load = partial(irkit.load_dump, tmp_path / "dump.log")
    turns = len(list((prepared := load()).work_ahead()))
    assert turns > 50 and list(prepared._parents) == [1]
    for stop in range(1, turns + 3, 3):
        work = (trace := load()).work_ahead()
        list(islice(work, stop))
        assert answers(trace) == expected
        list(work)
        assert answers(trace) == expected


@pytest.mark.parametrize("moments", [1, 4, 9, 1000])
def test_working_ahead_for_any_time_changes_no_answer(moments, monkeypatch):
    def answers(view):
        ops = view.trace.input.walk()[1:]
        diffs = [list(step.diff) for run in view.trace.passes for step in (run, *run.rewrites)]
        return [repr(view.trace.lineage(op)) for op in ops], [
            list(map(str, changes(x))) for x in diffs
        ]

    monkeypatch.setattr("irkit_widgets.base.ahead._MOMENT", -1)
    monkeypatch.setattr(journal_ancestry, "_STEPS_AT_ONCE", 2)
    expected, view = (
        answers(Stepper(irkit.trace(MATMUL, TO_LLVM))),
        Stepper(irkit.trace(MATMUL, TO_LLVM)),
    )
    has_more = [view._work_ahead() for _ in range(moments)]
    assert has_more[-1] == (moments < 1000)
    assert answers(view) == expected
    while view._work_ahead():
        pass
    assert answers(view) == expected

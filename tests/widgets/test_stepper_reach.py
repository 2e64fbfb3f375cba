"""All the IR of a step, the search for a line of it, and counts of one function."""

import re

import pytest

import irkit
from debug.trace.test_trace import MATMUL
from irkit.debug.diffing.diff import Lens
from irkit.debug.diffing.outline import nodes_before
from irkit.debug.trace.journal import history
from irkit.support.errands import finish
from irkit_widgets.stepper import Stepper
from irkit_widgets.stepper.diff import StepDiff
from widgets.long_log import long_log
from widgets.test_stepper import chain, text_trace, texts

FLAGS = ["--symbol-dce", "--lower-affine", "--canonicalize"]


@pytest.fixture(params=["native", "tool", "dump"])
def trace_of(request, tmp_path):
    if request.param == "native":
        return lambda text: irkit.trace(text, " ".join(FLAGS))
    return lambda text: text_trace(request.param, text, FLAGS, tmp_path)


def steps_of(trace):
    return [step for run in trace.passes for step in (run, *run.rewrites)]


def test_every_step_has_every_op(trace_of):
    trace = trace_of(MATMUL)
    for step in steps_of(trace):
        shown = StepDiff(step, None, is_whole=True)
        assert len(shown.rows) == len(shown.diff)
        after = irkit.parse("\n".join(row.text for row in shown.diff if row.sign != "-"))
        assert str(after) == str(step.module)
    idle = StepDiff(trace.passes[0], None)
    assert idle.is_unchanged and any("arith.mulf" in text for text in texts(idle.rows))


@pytest.mark.parametrize("direction", [1, -1])
def test_a_search_goes_round_the_lines_of_a_module_that_is_printed_in_parts(
    trace_of, direction, monkeypatch
):
    monkeypatch.setattr("irkit_widgets.stepper.diff._FIRST_LINES", 10)
    monkeypatch.setattr(history, "_MANY_NODES", 1)
    trace = trace_of("".join(chain(99).replace("@f", f"@f{i}") for i in range(4)))
    for step in steps_of(trace)[:4]:
        shown = StepDiff(step, None, is_whole=True)
        shown.mark("func.func")
        rows = (finish(shown.finding(direction)) for _ in range(5))
        found = [texts([shown.rows[row]])[0][11:13] for row in rows]
        order = ["f0", "f1", "f2", "f3"][::direction]
        assert found == [*order, order[0]]
        shown.mark("absent")
        assert finish(shown.finding(direction)) is None


def test_a_pass_lacks_no_word_of_its_diff(trace_of):
    table = f"%table = arith.constant dense<{list(range(1001))}> : tensor<1001xi32>"
    trace = trace_of(
        f"{MATMUL}\nfunc.func @g() -> tensor<1001xi32> {{ {table}\nreturn %table : tensor<1001xi32> }}"
    )
    for run in trace.passes:
        text = "\n".join(row.text for row in run.diff_through(Lens(is_whole=True)))
        assert list(filter(run.lacks, set(re.findall(r"[^\W_]+", text)))) == []
        assert run.lacks("absent")


def test_a_function_that_is_most_of_a_long_text_is_compared_from_its_start(tmp_path):
    text = chain(3000).replace("%v21 = arith.muli", "%v21 = arith.ori") + MATMUL
    (run,) = text_trace("dump", text, ["--canonicalize"], tmp_path).passes
    vars(run).pop("diff", None)
    start = run.diff_through(Lens("f", max_lines=100))
    assert start.is_cut and start.hunks()
    assert start == run.diff.within("f")[: len(start)]


def test_counts_are_of_the_chosen_function(trace_of):
    stepper = Stepper(trace_of(MATMUL))
    stepper.query = "arith.constant"
    assert [change[0] for change in stepper._found["changes"]] == [1, 2]
    stepper.function = "other"
    overview = stepper._overview
    assert overview["input"] == {"arith": 2, "func": 1}
    assert [(x["isIdle"], x["growth"]) for x in overview["passes"]] == [(1, 0), (1, 0), (0, -2)]
    assert overview["functions"] == ["matmul", "other"]
    assert stepper._found["changes"] == [(2, 1, 0)]


@pytest.mark.parametrize("kind", ["tool", "dump"])
def test_one_function_of_a_long_text_is_compared_alone(kind, tmp_path):
    text = "".join(MATMUL.replace("@", f"@copy{i}_") for i in range(4))
    trace = text_trace(kind, text, [*FLAGS, "--convert-scf-to-cf", "--cse"], tmp_path)
    for run in trace.passes:
        vars(run).pop("diff", None)
        names = "copy0_matmul", "copy2_other", "copy3_matmul"
        quick = [run.diff_through(Lens(name, max_lines=1)) for name in names]
        assert "diff" not in vars(run)
        assert quick == [run.diff.within(name) for name in names]


def test_ids_are_not_guessed_past_an_op_of_several_lines():
    for lines in "a.b [\n]", "a.b\n    more", "a.b (\n  )":
        text = f"module {{\n  {lines}\n  func.func @f() {{\n  }}\n}}"
        assert nodes_before(text, text.index("  func.func")) is None


def test_counts_of_a_function_that_a_log_dumps_alone(tmp_path):
    (tmp_path / "log").write_text(long_log(40))
    for run in irkit.load_dump(tmp_path / "log").passes:
        for function in run.module.children():
            assert run.op_counts(function.sym_name)[1] == len(function.walk()) - 1
            assert run.lines_with("copy", function.sym_name)[1] == str(function).count("copy")


def test_coming_back_finds_the_marks_and_the_function():
    stepper = Stepper(irkit.trace(MATMUL, "cse,lower-affine"))
    stepper.flag(1, [2])
    stepper.function = "matmul"
    before = stepper.fallbacks()
    stepper.run("canonicalize")
    assert "at fault" not in stepper.fallbacks()["text/plain"]
    stepper._back()
    stepper._back()
    assert stepper.fallbacks() == before and stepper._shown["isFlagged"]

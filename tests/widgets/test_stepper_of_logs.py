"""The stepper's tree, search, compilations and lineage on long logs, without a browser."""

import re

import pytest
import traitlets

import irkit
from irkit.debug.trace.lineage import Generation, Lineage, Relative
from irkit_widgets.display import bundle
from irkit_widgets.stepper import Stepper, page
from widgets.long_log import long_log
from widgets.test_recording import unpacked

MARKUP = "<img src=x onerror=alert(1)>"
HEADER = "// -----// IR Dump After {0} ({0}) //----- //\n".format


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "passes.log").write_text(text)
        return irkit.load_dump(tmp_path / "passes.log")

    return load


def text_of(stepper):
    return stepper.fallbacks()["text/plain"]


def test_only_the_rows_in_sight_are_read_before_the_reader_is_idle(load, monkeypatch):
    monkeypatch.setattr("irkit.debug.trace.log.saved._SMALL_LOG", 0)
    trace = load(long_log(1000))
    stepper = Stepper(trace)
    stepper.go_to(503)
    text = text_of(stepper)
    assert len(text.split("\n")) < 60
    assert re.search(r"^⋯ +4\d\d earlier passes\n", text) and "later passes" in text
    assert re.search(
        r"- 2 func.func +8 passes, 1 changed\n +pass-502 .*\n▸ +pass-503 +changed", text
    )
    assert re.search(r"\+ 2 func.func +8 passes, 1 changed", text)
    assert sum("outcome" in vars(run) or "doubts" in vars(run) for run in trace.passes) < 300
    assert not any(run.census() for run in trace.passes)

    stepper._survey()
    passes = dict(enumerate(stepper._overview["passes"]))
    stepper.observe(lambda change: passes.update(change.new["passes"]), "_news")
    while stepper._work_ahead():
        pass
    assert [x["growth"] for x in passes.values()] == [x.change or 0 for x in trace.table()]
    assert [x["isIdle"] for x in passes.values()] == [
        x.outcome == "no change" for x in trace.passes
    ]


def test_a_guessed_step_says_what_would_settle_it(load):
    function = "func.func @f() {\n  return\n}\n\n"
    stepper = Stepper(load(HEADER("one") + function + HEADER("two") + function))
    text = text_of(stepper)
    assert "2 not exact" in text and re.search(r"two +no change, not exact", text)
    assert re.search(r"Not exact: The module has not been dumped.*module-scope", text)


@pytest.mark.parametrize("mode", ["unified", "split"])
def test_a_search_opens_a_long_diff_at_its_text(load, monkeypatch, mode):
    monkeypatch.setattr("irkit_widgets.stepper.diff._FIRST_LINES", 10)

    def dump(name, op, last):
        ops = "".join(f"    %{i} = arith.{op} %x, %x : i32\n" for i in range(300))
        return f"{HEADER(name)}module {{\n  func.func @f(%x: i32) {{\n{ops}{last}  }}\n}}\n\n"

    far = f'    toy.log {{a = "{"x" * 900}", b = "{MARKUP}"}}\n'
    stepper = Stepper(load(dump("a", "addi", "") + dump("b", "muli", far) + dump("c", "muli", "")))
    stepper.mode, stepper.query = mode, MARKUP
    assert stepper._found["changes"] == [(1, 0, 1), (2, 1, 0)]
    stepper.next_match()
    offer = stepper._shown["diff"]
    row = stepper._panes["diff"][1][offer["focus"]]
    assert "".join(text for style, text in row.spans if "found" in style) == MARKUP
    assert "0 -> 1" in text_of(stepper) and text_of(stepper).count(MARKUP) == 2
    assert "<img" not in stepper.fallbacks()["text/html"]
    visited = [stepper.next_match(step) or stepper.pass_index for step in (1, 1, -1, -1)]
    assert visited == [2, 1, 2, 1]
    with pytest.raises(traitlets.TraitError, match="one line"):
        stepper.query = "a\nb"


def test_a_search_follows_a_rerun():
    loop = "func.func @f(%m: memref<f32>) { affine.for %i = 0 to 4 { toy.op } return }"
    stepper = Stepper(irkit.trace(loop, "cse,lower-affine"))
    stepper.query = "scf.for"
    stepper.run("lower-affine,convert-scf-to-cf")
    assert stepper._found["changes"] == [(0, 0, 1), (1, 1, 0)]


def test_choosing_a_compilation(load, monkeypatch):
    trace = load(long_log(20) + long_log(20, prefix="g"))
    stepper = Stepper(trace)
    assert text_of(stepper).startswith("This is compilations[0] of 2: @f0")
    stepper.compilation = 1
    assert stepper.trace is trace.compilations[1] and "@g0" in text_of(stepper)
    with pytest.raises(traitlets.TraitError, match=r"range\(2\)"):
        stepper.compilation = 2
    stepper.run("cse", from_here=True)
    assert (stepper.compilation, stepper._overview["compilations"]) == (0, [])
    stepper._back()
    assert stepper.compilation == 1
    monkeypatch.setattr(page, "LIMITS", page.LIMITS._replace(steps=30))
    saved = unpacked({"stepper": page._record(stepper.trace, True)})
    assert [trace["compilation"] for trace in saved["traces"]] == [1]


def lineage_of(stepper, text):
    version, rows = stepper._panes["diff"]
    lines = ["".join(part for _, part in rows[i].spans) for i in range(len(rows))]
    found = stepper._lineage("diff", version, next(i for i, x in enumerate(lines) if text in x))
    return found["advice"], ["".join(part for _, part in x["spans"]) for x in found["entries"]]


def test_an_op_that_a_log_cannot_follow_is_not_gone(load):
    stepper = Stepper(load(long_log(20)))
    stepper.query = "memref.copy"
    stepper.next_match()
    advice, lines = lineage_of(stepper, "memref.copy")
    assert "--mlir-print-debuginfo" in advice
    assert lines[-1] == "// the log cannot follow it from here"
    native = Stepper(irkit.trace("func.func @f() { %x = arith.constant 1 : i8 return }", "cse"))
    assert lineage_of(native, "constant") == ("", ["%x = arith.constant 1 : i8", "// gone"])


def test_what_is_only_maybe_is_set_apart(load, monkeypatch):
    stepper = Stepper(load(long_log(20)))
    ops = [Relative(f"toy.op{i}", f"toy.op{i}", i) for i in range(7)]
    turns = Lineage([Generation("input", [], 0, ops[:1]), Generation("a", ops[:1], 1, ops[1:])])

    def tracing_row(index, owner):
        yield
        return turns

    monkeypatch.setattr(stepper.trace, "tracing_row", tracing_row)
    assert [line.replace("perhaps", "? ") for line in lineage_of(stepper, "muli")[1]] == [
        *("? toy.op0", "toy.op0", "? toy.op1", "? toy.op2", "? toy.op3", "? toy.op4"),
        "? // and 2 others: toy.op5, toy.op6",
    ]


def test_a_table_and_a_search_as_a_cells_value(load):
    function = f'func.func @"{MARKUP}"() {{\n{{}}  return\n}}\n\n'.replace("{}", "BODY")
    bodies = "", "  toy.op\n"
    trace = load("".join(HEADER(f"p{len(x)}") + function.replace("BODY", x) for x in bodies))
    for shown in bundle(trace.table()), bundle(trace.find("toy.op")):
        assert MARKUP in shown["text/plain"] and re.search(r"\+1|0 -> 1", shown["text/plain"])
        assert "&lt;img" in shown["text/html"] and "<img" not in shown["text/html"]
    assert bundle(trace.find("absent"))["text/plain"] == "It is in the IR of no pass."
    long = load(long_log(600))
    table, found = (bundle(x)["text/plain"].split("\n") for x in (long.table(), long.find("copy")))
    assert len(table) == 22 and table[-1].startswith("The 20 of 600 passes")
    assert all(any(line.split()[1] in row for row in table) for line in found)

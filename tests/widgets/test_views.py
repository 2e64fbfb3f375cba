import re
import subprocess
import sys

import pytest
import traitlets
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import irkit
from irkit import ir
from irkit.debug.diffing.diff import Diff, Row
from irkit.rewrite.passes import define_pass
from irkit.rewrite.steps import step
from irkit_widgets.base.diff_rows import DiffRows
from irkit_widgets.base.rows import highlight
from irkit_widgets.listing import ListingView
from irkit_widgets.stepper import Stepper

COPY = """func.func @copy(%m: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %m[%i] : memref<4xf32>
    affine.store %x, %m[%i] : memref<4xf32>
  }
  return
}"""
BROKEN = "func.func @f(%n: i32) {\n  %y = arith.negf %n : f32\n  return\n}\n"


@pytest.fixture
def shell(tmp_path):
    config = Config({"HistoryManager": {"enabled": False}})
    made = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path))
    made.run_line_magic("load_ext", "irkit")
    yield made
    made.restore_sys_module_state()
    InteractiveShell.clear_instance()


def marked(spans, style):
    return "".join(text for styles, text in spans if style in styles.split())


def test_importing_irkit_loads_no_widget_code():
    code = "import irkit, sys; print({'irkit_widgets', 'IPython', 'graphviz'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_module_shows_as_numbered_assembly():
    bundle = irkit.parse(COPY)._repr_mimebundle_()
    assert bundle["text/plain"].startswith("1  module {\n2    func.func @copy(")
    assert re.search(r'<span style="color:#\w+">affine.load</span>', bundle["text/html"])
    assert "application/vnd.jupyter.widget-view+json" in bundle


def test_a_long_listing_stays_in_the_kernel():
    view = ListingView(irkit.parse('"a.b"() : () -> ()\n' * 5000))
    assert len(str(view.get_state("_shown"))) < 10_000
    assert view.fallbacks()["text/plain"].endswith("4,882 more lines")
    assert view._read_page("listing", view._shown["rows"]["version"], 125)[-1].gutter == "5002"
    assert view._read_page("listing", view._shown["rows"]["version"] - 1, 125) is None


def test_a_long_line_is_cut_around_its_mark():
    line = "1, " * 100_000 + "oops" + ", 1" * 1000
    spans = highlight(line, [(300_000, 300_004, "under-error")], 300_000)
    assert marked(spans, "under-error") == "oops"
    assert sum(len(text) for _, text in spans) < 500
    assert spans[-1][1].endswith("more characters")


def test_the_magic_warns_of_what_may_be_a_slip_and_still_binds(shell):
    shown = shell.run_cell_magic("mlir", "kept", "%t = tensor.emtpy() : tensor<f32>")
    text = shown.fallbacks()["text/plain"]
    assert "1 warning" in text and "is kept as an unknown op" in text and "kept" in shell.user_ns


def test_the_magic_shows_diagnostics_under_their_lines(shell):
    assert shell.run_cell_magic("mlir", "", BROKEN).fallbacks()["text/plain"].splitlines() == [
        "✗ 1 error",
        "2  func.func @f(%n: i32) {",
        "                ^^",
        "                note: prior use here  for line 3",
        "3    %y = arith.negf %n : f32",
        "                     ^^",
        "                     error: use of value '%n' expects different type than prior uses: 'f32' vs 'i32'  see line 2",
        "4    return",
        "5  }",
    ]


@pytest.mark.parametrize(
    "text", [BROKEN, "func.func @f() -> i1 { return }", "func.func @f() {\n\n"]
)
def test_an_invalid_cell_unbinds_its_name(shell, text):
    shell.run_cell_magic("mlir", "m", COPY)
    assert str(shell.user_ns["m"]) == str(irkit.parse(COPY))
    assert "error:" in shell.run_cell_magic("mlir", "m", text).fallbacks()["text/plain"]
    assert "m" not in shell.user_ns


def test_the_magic_wants_a_variable_name(shell):
    with pytest.raises(UsageError, match="one Python variable name"):
        shell.run_cell_magic("mlir", "a b", COPY)


def test_an_uncaught_error_shows_only_the_users_frames(shell, capsys):
    shell.run_cell(f"import irkit\nirkit.parse({BROKEN!r})", store_history=True)
    shown = re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)
    assert shown.startswith("Cell In[1], line 2\n    irkit.parse(")
    assert "<input>:2:19: error: use of value" in shown and "note: prior use here" in shown
    assert ".py" not in shown


def test_unchanged_stretches_fold_and_unfold():
    same = [Row(" ", f"  a.b {i}", i) for i in range(20)]
    rows = DiffRows(Diff([Row(" ", "func.func @f() {", 99), *same, Row("+", "  new", 50)]))
    assert [rows[i].gutter for i in range(len(rows))] == ["⋯", " ", " ", " ", "+"]
    assert "".join(text for _, text in rows[0].spans) == "18 unchanged lines · in @f"
    rows.unfold(0)
    assert len(rows) == 22


def test_changed_words_are_marked():
    lines = ["-%a = x.load %m[%i]", "-%b = x.add %a, %a", "+unrelated", "+  %b = x.add %a, %c"]
    rows = DiffRows(Diff(Row(line[0], line[1:], i) for i, line in enumerate(lines)))
    assert [marked(rows[i].spans, "changed") for i in range(4)] == ["", "%a", "", "%c"]


def test_the_traits_move_the_stepper():
    trace = irkit.trace(COPY, "cse,lower-affine,convert-scf-to-cf")
    stepper = Stepper(trace)
    assert stepper.step is trace.passes[1]
    assert [entry["isIdle"] for entry in stepper._overview["passes"]] == [True, False, False]
    stepper.rewrite_index = [rewrite.root for rewrite in stepper.step.rewrites].index("affine.load")
    assert stepper.step.root == "affine.load"
    assert re.search(r"^\+ +%x = memref.load", stepper.fallbacks()["text/plain"], re.MULTILINE)
    assert re.fullmatch(r"irkit/lowerings/loops/\w+\.py:\d+", stepper._shown["source"])
    stepper.pass_index = 2
    assert stepper.step is trace.passes[2]
    assert stepper._shown["pass"] == 2
    with pytest.raises(traitlets.TraitError, match=r"range\(1\)"):
        stepper.rewrite_index = 1


def test_a_failed_trace_opens_at_its_failure():
    @step
    def give_up(op):
        raise RuntimeError("no idea")

    @define_pass("fail-in-a-view")
    def fail(module):
        give_up(module)

    stepper = Stepper(irkit.trace(COPY, "lower-affine,fail-in-a-view"))
    assert stepper.step.pattern == "give_up"
    text = stepper.fallbacks()["text/plain"]
    assert "✗ failed" in text and "error: RuntimeError: no idea" in text


def test_a_trace_of_no_passes():
    assert irkit.trace(COPY, "")._repr_mimebundle_()["text/plain"] == "no passes"


def test_markup_in_ir_stays_text():
    name = '<script>\\22"'
    text = COPY.replace("@copy", f'@"{name}')
    elsewhere = ir.Diagnostic("<script>", ir.Source("<script>", "<script>.mlir"))
    for view in (
        ListingView(irkit.parse(text)),
        ListingView.of_source(ir.Source(text), [elsewhere]),
        Stepper(irkit.trace(text, "lower-affine")),
    ):
        html = view.fallbacks()["text/html"]
        assert "&lt;script&gt;" in html
        assert set(re.findall(r"</?(\w+)", html)) == {"pre", "span"}

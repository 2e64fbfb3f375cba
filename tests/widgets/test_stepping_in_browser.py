"""Reaching any op, and running other pipelines, with real keys and mouse in JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

import support
from debug.trace.test_trace import MATMUL
from jupyter_lab import running_lab

expect.set_options(timeout=30_000)

TO_LLVM = "symbol-dce, lower-affine, convert-scf-to-cf, convert-to-llvm"
SUMS = """func.func @f(%x: i8) -> i8 {
  %c-100_i8 = arith.constant -100 : i8
  %c-90_i8 = arith.constant -90 : i8
  %0 = arith.addi %x, %c-100_i8 : i8
  %1 = arith.addi %0, %c-90_i8 : i8
  return %1 : i8
}"""
SETUP = f"""
import irkit
from irkit.dialects import arith
from irkit.rewrite import *
from irkit_widgets.stepper import Stepper
program, sums, runs = {MATMUL!r}, {SUMS!r}, []
wrong = PatternSet()

@wrong.add
def swap_sign(op: arith.AddI, rewriter):
    return rewriter.emit(arith.SubI(op.lhs, op.rhs))

define_pass("wrong")(lambda module: apply_greedily(module, wrong))
"""
TALLY = "define_pass('tally')(lambda module: open('runs', 'a').write('x'));"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as running:
        running.write("stepping.ipynb", SETUP, TALLY, "")
        running.open("stepping.ipynb").context.grant_permissions(
            ["clipboard-read", "clipboard-write"]
        )
        running.run_all()
        yield running


def run_cell(lab, number, code=None):
    script = """([number, code]) => {
      const notebook = jupyterapp.shell.currentWidget.content;
      notebook.activeCellIndex = number;
      if (code) notebook.activeCell.model.sharedModel.setSource(code);
    }"""
    lab.page.evaluate(script, [number, code])
    lab.command("notebook:run-cell")


@pytest.fixture
def show(lab):
    def show(code):
        lab.command("notebook:clear-all-cell-outputs")
        run_cell(lab, 2, code)
        view = lab.page.locator(".ir-stepper")
        view.locator(".ir-title").click()
        return view

    yield show
    expect(lab.page.locator(".ir-stepper > .ir-alert")).to_be_empty()
    assert lab.errors == []


def press(stepper, *keys):
    for key in keys:
        stepper.page.keyboard.press(key)
        expect(stepper).not_to_have_attribute("aria-busy", "true")


def line(stepper, text):
    return stepper.locator(".ir-diff:visible .ir-row", has_text=text).first


def type_pipeline(stepper, text):
    (field := stepper.get_by_label("Pipeline", exact=True)).click()
    press(stepper, "Control+a")
    stepper.page.keyboard.type(text)
    return field


def test_an_idle_pass_shows_its_ir_and_says_why_not(show):
    stepper = show("irkit.trace(sums.replace('addi %0', 'muli %0'), 'canonicalize')")
    expect(stepper.locator(".ir-empty:visible")).to_have_text("This step left the IR as it was.")
    line(stepper, "arith.muli").click()
    stepper.get_by_text("Why not?").click()
    panel = stepper.locator(".ir-lineage")
    expect(panel).to_contain_text("multiply_by_zero in canonicalize declines")
    press(stepper, "k", "w")
    expect(panel).to_contain_text(re.compile("add.* in canonicalize declines"))
    expect(panel).not_to_contain_text("multiply_by_zero")


def test_any_op_is_reached_by_mouse_keys_and_search(show):
    stepper = show(f"irkit.trace(program, {TO_LLVM!r})")
    picked, panel = stepper.locator(".ir-picked"), stepper.locator(".ir-relatives")
    press(stepper, "ArrowRight")
    expect(line(stepper, "@other")).to_be_hidden()
    stepper.get_by_text("All IR").click()
    line(stepper, "arith.addi %x, %c0").click()
    expect(panel).to_contain_text("%same = arith.addi")
    press(stepper, "a", "End")
    rows = stepper.locator(".ir-diff:visible .ir-row")
    fold = rows.evaluate_all("rows => rows.findIndex((row) => row.dataset.kind === 'fold')")
    press(stepper, *"j" * (fold + 1))
    expect(picked).to_have_attribute("data-kind", "fold")
    press(stepper, "u")
    expect(picked).to_contain_text("scf.for %j")
    press(stepper, "/")
    stepper.page.keyboard.type("return %same")
    press(stepper, "Enter")
    expect(picked).to_contain_text("return %same")
    expect(picked).to_be_in_viewport()
    press(stepper, "Control+a")
    stepper.page.keyboard.type("func.func")
    stepper.get_by_text("In this step").click()
    expect(picked).to_contain_text("@matmul")
    press(stepper, "d", "l")
    expect(picked).to_contain_text("@other")
    expect(panel).to_contain_text("llvm.func @other")
    press(stepper, "/")
    stepper.page.keyboard.type("llvm.br")
    stepper.get_by_text("In this step").click()
    expect(stepper.locator(".ir-empty:visible")).to_contain_text("is on no line of this step")


def test_going_on_within_a_conversion_with_a_double_click(show, lab):
    stepper = show(f"irkit.trace(program, {TO_LLVM!r})")
    press(stepper, "ArrowDown", "ArrowDown")
    ops = stepper.locator(".ir-dialects").text_content()
    stepper.locator("[data-kind=item]").nth(6).click()
    stepper.get_by_text("Go on from here").click()
    expect(stepper.locator(".ir-start")).to_have_text("After rewrite 6 of convert-to-llvm")
    stepper.get_by_text("Run", exact=True).dblclick(delay=150)
    expect(stepper.locator(".ir-name")).to_have_text(["convert-to-llvm"])
    expect(stepper.locator(".ir-dialects")).to_have_text(ops)
    stepper.get_by_text("↩").click()
    expect(stepper.locator(".ir-counter")).to_contain_text("rewrite 6 of")
    stepper.get_by_text("Go on from here").click()
    expect(stepper.locator(".ir-start")).to_contain_text("After")
    (lab.folder / "runs").write_text("")
    type_pipeline(stepper, "tally,")
    stepper.get_by_text("Run", exact=True).dblclick()
    expect(stepper.locator(".ir-title")).to_have_text("tally")
    stepper.get_by_text("↩").click()
    expect(stepper.get_by_text("↩")).to_be_hidden()
    assert (lab.folder / "runs").read_text() == "x"


def test_a_typed_pipeline_stays(show):
    stepper = show(f"irkit.trace(program, {TO_LLVM!r})")
    press(stepper, "End")
    stepper.get_by_text("Go on from here").click()
    expect(stepper.locator(".ir-start")).to_contain_text("of lower-affine")
    field = type_pipeline(stepper, "cse, canonicalize,")
    stepper.get_by_text("Split").click()
    expect(stepper.locator(".ir-diff:visible")).to_have_count(2)
    stepper.locator("[data-kind=fold]").last.click()
    press(stepper, "ArrowDown")
    expect(stepper.locator(".ir-start")).to_have_text("After convert-scf-to-cf")
    expect(field).to_have_value("cse, canonicalize,")


def test_only_what_is_new_or_redefined_runs(show, lab):
    (runs := lab.folder / "runs").write_text("")
    stepper = show("irkit.trace(program, 'tally, lower-affine')")
    type_pipeline(stepper, "tally, canonicalize,").press("Enter")
    expect(stepper.locator(".ir-title")).to_contain_text("canonicalize")
    assert runs.read_text() == "x"
    run_cell(lab, 1)
    type_pipeline(stepper, "tally, lower-affine,").press("Enter")
    expect(stepper.locator(".ir-title")).to_contain_text("lower-affine")
    assert runs.read_text() == "xx"


def test_blames_marks_are_there_after_a_run(show):
    stepper = show("irkit.blame(sums, 'cse, wrong', entry='f')")
    expect(stepper.locator(".ir-flag")).to_be_visible()
    type_pipeline(stepper, "canonicalize,").press("Enter")
    expect(stepper.locator(".ir-flag")).to_be_hidden()
    stepper.get_by_text("↩").click()
    expect(stepper.locator(".ir-flag")).to_be_visible()
    expect(stepper.locator(".ir-pass", has_text="at fault")).to_contain_text("wrong")


def test_counts_follow_the_function(show):
    stepper = show("irkit.trace(program, 'lower-affine, canonicalize')")
    stepper.locator(".ir-filter").focus()
    press(stepper, "End", "ArrowDown")
    expect(stepper.locator(".ir-total")).to_have_text("Ops after this pass: 1")
    expect(stepper.locator(".ir-growth")).to_have_text(["", re.compile("^.2 ops")])


def test_what_is_left_for_llvm_names_no_spirv_pass(lab):
    lab.command("notebook:clear-all-cell-outputs")
    run_cell(
        lab, 2, "irkit.trace(program, 'lower-affine, convert-func-to-llvm').passes[1].why_not()"
    )
    report = lab.page.locator(".irkit")
    expect(report).to_contain_text("convert-arith-to-llvm")
    expect(report).not_to_contain_text("spirv")


@pytest.mark.parametrize("view", ["listing", "graph"])
def test_a_large_view_works_ahead_too(lab, view):
    lab.command("notebook:clear-all-cell-outputs")
    run_cell(lab, 2, f"irkit.{view}(''.join(sums.replace('@f', f'@f{{n}}') for n in range(600)))")
    expect(shown := lab.page.locator(f".ir-{view}")).to_have_attribute("data-ready", "true")
    shown.get_by_text({"listing": "Generic", "graph": "Listing"}[view], exact=True).click()
    expect(shown).to_contain_text({"listing": '"arith.addi"', "graph": "4,202 lines"}[view])


def test_a_tools_names_and_its_reproducer_after_a_run(show, lab):
    tool = support.tool("mlir-opt-22")
    stepper = show(f"irkit.trace(sums, 'canonicalize', tool={tool!r})")
    expect(line(stepper, "constant -100")).to_contain_text("%c-100_i8 =")
    expect(stepper.locator(".ir-reproducer")).to_be_hidden()
    type_pipeline(stepper, "canonicalize, test-pass-failure,").press("Enter")
    stepper.get_by_label("Copy the reproducer").click()
    expect(stepper.locator(".ir-notice")).to_contain_text("Copied")
    expect(stepper).not_to_contain_text("trace.reproducer")
    with lab.page.expect_download() as download:
        stepper.get_by_text("Download").click()
    text = download.value.path().read_text()
    assert download.value.suggested_filename == "reproducer.mlir"
    assert re.match(r"// RUN: .*mlir-opt-22 --test-pass-failure %s\n(?s:.*)constant 66", text)
    assert lab.page.evaluate("navigator.clipboard.readText()") == text


LONG = """
import pathlib, time
gate = pathlib.Path("gate")
gate.touch()

@define_pass("gated")
def gated(module):
    while not gate.exists():
        time.sleep(0.01)

products = [f"%v{n + 1} = arith.muli %v{n}, %v0 : i32" for n in range(4000)]
long = "\\n".join(["func.func @f(%v0: i32) -> i32 {", *products, "return %v4000 : i32", "}"])
"""


def test_the_view_moves_on_while_why_not_runs_a_pass(lab, show):
    stepper = show(f"{LONG}irkit.trace(long, 'gated,cse')")
    line(stepper, "%v3 = ").click()
    (lab.folder / "gate").unlink()
    stepper.get_by_text("Why not?").click()
    expect(stepper.locator(".ir-work")).to_have_text("Running the pass on a copy")
    stepper.locator(".ir-diff:visible").evaluate("(pane) => (pane.scrollTop = 20 * 300)")
    expect(line(stepper, "%v305 = ")).to_be_visible()
    (lab.folder / "gate").touch()
    expect(stepper.locator(".ir-lineage")).to_contain_text("gated passes over this 'arith.muli'")

    (lab.folder / "gate").unlink()
    stepper.get_by_text("Why not?").click()
    expect(stepper.locator(".ir-work")).to_be_visible()
    lab.page.keyboard.press("ArrowDown")
    expect(stepper.locator(".ir-title")).to_have_text("cse")
    expect(stepper).not_to_have_attribute("aria-busy", "true")
    (lab.folder / "gate").touch()


def test_moves_and_searches_that_take_many_answers_end_where_the_reader_went(lab, show):
    slow = "from irkit_widgets.base import ahead\nmoment, ahead._MOMENT = ahead._MOMENT, -1\n"
    stepper = show(f"{slow}irkit.trace(program, {TO_LLVM!r})")
    for key in "ArrowDown", "ArrowDown", "ArrowUp", "a":
        lab.page.keyboard.press(key)
    expect(stepper.get_by_text("All IR")).to_have_attribute("aria-pressed", "true")
    expect(stepper.locator(".ir-title")).to_contain_text("convert-scf-to-cf")
    press(stepper, "/")
    lab.page.keyboard.type("return %same")
    expect(stepper.locator(".ir-said")).to_contain_text("“return %same”")
    press(stepper, "Escape", "L")
    expect(stepper.locator(".ir-picked")).to_contain_text("return %same")
    expect(stepper.locator(".ir-relatives")).to_contain_text("llvm.return")
    run_cell(lab, 2, "ahead._MOMENT = moment\nirkit.trace(sums, 'cse')")


def test_a_large_comparison_loads_the_rest_of_its_diff(lab):
    lab.command("notebook:clear-all-cell-outputs")
    many = "many = ''.join(program.replace('@', f'@n{n}_') for n in range(200))\n"
    both = "irkit.diff(*(irkit.trace(many, x) for x in ('cse', 'cse,canonicalize')))"
    run_cell(lab, 2, many + both)
    view = lab.page.locator(".ir-comparison")
    expect(view.locator(".ir-notes")).to_have_text(
        "Only these functions have been lined up so far."
    )
    view.locator(".ir-diff").evaluate("(pane) => (pane.scrollTop = pane.scrollHeight)")
    view.get_by_text("show more of this diff").click()
    expect(view.locator(".ir-notes")).to_be_hidden()
    expect(view.locator(".ir-bar")).not_to_contain_text("so far")
    view.locator(".ir-stages").get_by_text("cse").click()
    expect(view.get_by_text("The IR is the same.")).to_be_visible()
    assert lab.errors == []

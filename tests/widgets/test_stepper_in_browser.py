"""The stepper in real JupyterLab, and as a saved page."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

import irkit
import support
from jupyter_lab import running_lab

expect.set_options(timeout=30_000)

MARKUP = "</script><script>window.hit=1</script><img src=x onerror=window.hit=1>"
PROGRAM = f"""
func.func @scale(%m: memref<8xf32>, %x: f32) {{
  affine.for %i = 0 to 8 {{
    %old = affine.load %m[%i] : memref<8xf32>
    %new = arith.mulf %old, %x : f32
    %more = arith.addf %new, %x : f32
    %most = arith.addf %more, %x : f32
    toy.log %most {{text = "{MARKUP}"}}
    affine.store %most, %m[%i] : memref<8xf32>
  }}
  return
}}
func.func @same(%x: i32) -> i32 {{
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32
  %square = arith.muli %sum, %sum : i32
  return %square : i32
}}
"""
PIPELINE = "cse,symbol-dce,lower-affine,canonicalize,convert-scf-to-cf"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as running:
        running.write("stepper.ipynb", f"import irkit\nirkit.trace({PROGRAM!r}, {PIPELINE!r})")
        running.open("stepper.ipynb")
        yield running


@pytest.fixture
def stepper(lab):
    lab.command("notebook:clear-all-cell-outputs")
    lab.run_all()
    view = lab.page.locator(".ir-stepper")
    expect(view.locator(".ir-title")).to_contain_text("lower-affine")
    yield view
    expect(view.locator(".ir-alert")).to_be_empty()
    assert lab.errors == []


def line(stepper, text, kind=""):
    rows = f".ir-diff:visible .ir-row{f'[data-kind~={kind}]' if kind else ''}"
    return stepper.locator(rows, has_text=text).first


def test_the_kernel_works_ahead_while_the_reader_is_idle(stepper):
    expect(stepper).to_have_attribute("data-ready", "true")
    expect(stepper).not_to_have_attribute("aria-busy", "true")


def test_the_passes_and_their_chart(stepper):
    lowering = stepper.locator(".ir-pass", has_text="lower-affine")
    expect(lowering).to_contain_text(re.compile(r"\+3 ops.*\d m?s"))
    expect(stepper.locator(".ir-pass:visible")).to_have_count(5)
    stepper.get_by_text("2 passes with no change").click()
    expect(stepper.locator(".ir-pass:visible")).to_have_count(3)
    expect(stepper.locator(".ir-dialects")).to_contain_text("scf 2")
    stepper.locator(".ir-column").last.click()
    expect(stepper.locator(".ir-title")).to_contain_text("convert-scf-to-cf")
    expect(stepper.locator(".ir-dialects")).to_contain_text(" 3")
    expect(stepper.locator(".ir-dialects")).not_to_contain_text("scf")


def check_source_and_sides(stepper):
    expect(line(stepper, "toy.log", "unverified")).to_contain_text(MARKUP)
    stepper.locator("[data-kind=item]", has_text="affine.load").click()
    expect(stepper.locator(".ir-title")).to_contain_text("on affine.load")
    stepper.locator(".ir-source").click()
    expect(stepper.locator(".ir-source-code")).to_contain_text("def ")
    stepper.get_by_text("Split").click()
    expect(stepper.locator(".ir-diff:visible")).to_have_count(2)
    old, new = line(stepper, "affine.load", "removed"), line(stepper, "memref.load", "added")
    expect(old).to_be_visible()
    expect(new).to_be_visible()
    assert old.bounding_box()["y"] == new.bounding_box()["y"]
    assert old.bounding_box()["x"] < new.bounding_box()["x"]
    stepper.locator("[data-kind=fold]").last.click()
    expect(stepper.locator(".ir-diff .ir-row", has_text="return")).to_have_count(2)


def test_source_and_side_by_side(stepper):
    check_source_and_sides(stepper)


def test_one_function(stepper):
    stepper.locator("select").select_option("same")
    expect(stepper.locator(".ir-empty:visible")).to_contain_text("left @same as it was")
    stepper.press("ArrowRight")
    expect(stepper.locator(".ir-pass[aria-current=true]")).to_contain_text("2 rewrites")
    expect(line(stepper, "@same")).to_be_visible()
    stepper.press("Home")
    expect(stepper.locator(".ir-title")).to_contain_text("canonicalize")
    expect(stepper.locator(".ir-sides")).not_to_contain_text("@scale")


def test_lineage_jumps_and_why_not(stepper):
    line(stepper, "arith.mulf").click()
    stepper.get_by_text("Why not?").click()
    expect(stepper.locator(".ir-lineage")).to_contain_text("counts this 'arith.mulf' as legal")
    line(stepper, "scf.for", "added").click()
    stepper.locator(".ir-jump", has_text="erased by").last.click()
    expect(stepper.locator(".ir-title")).to_contain_text("on scf.for")
    stepper.locator(".ir-jump", has_text="made by").first.click()
    expect(stepper.locator(".ir-title")).to_contain_text("on affine.for")
    stepper.press("Escape")
    expect(stepper.locator(".ir-lineage")).to_be_hidden()
    stepper.press("j")
    expect(stepper.locator(".ir-relatives")).to_contain_text("@scale")


def test_the_graph_marks_what_changed(stepper):
    stepper.locator("[data-kind=item]", has_text="affine.load").click()
    stepper.get_by_text("Graph", exact=True).click()
    expect(stepper.locator(".node.marked")).to_contain_text("memref.load")
    stepper.press("g")
    expect(line(stepper, "memref.load", "added")).to_be_visible()


def test_editing_the_pipeline(stepper):
    field, names = stepper.get_by_label("Pipeline", exact=True), stepper.locator(".ir-name")
    field.fill("cse, canonicalise")
    field.press("Enter")
    expect(stepper.locator(".ir-diagnostics:visible")).to_contain_text("'canonicalize'")
    field.fill("lower-affine, canon")
    expect(stepper.locator(".ir-completion")).to_have_text(["canonicalize"])
    field.press("Tab")
    field.press("Enter")
    expect(names).to_have_text(["lower-affine", "canonicalize"])
    stepper.get_by_text("Next").click()
    stepper.get_by_text("Go on from here").click()
    expect(stepper.locator(".ir-start")).to_have_text("After rewrite 1 of lower-affine")
    field.fill("lower-affine")
    field.press("Enter")
    expect(names).to_have_text(["lower-affine"])
    expect(stepper.locator(".ir-outcome")).to_have_text("2 rewrites")
    stepper.get_by_text("↩").click()
    expect(stepper.locator(".ir-counter")).to_have_text("rewrite 1 of 3")
    expect(field).to_have_value("lower-affine, canonicalize")


def test_a_flagged_step_and_long_work(lab):
    lab.write(
        "slow.ipynb",
        "import time, irkit\n"
        "from irkit_widgets.stepper import Stepper\n"
        "irkit.rewrite.define_pass('dawdle')(lambda module: time.sleep(0.4))\n"
        f"stepper = Stepper(irkit.trace({PROGRAM!r}, {PIPELINE!r}))\n"
        "stepper.flag(3, [1])\n"
        "stepper",
    )
    stepper = lab.open("slow.ipynb").locator(".ir-stepper")
    lab.run_all()
    expect(stepper.locator(".ir-flag")).to_be_visible()
    expect(stepper.locator(".ir-pass", has_text="at fault")).to_contain_text("canonicalize")
    field = stepper.get_by_label("Pipeline", exact=True)
    field.fill("dawdle,dawdle,dawdle,dawdle")
    field.press("Enter")
    expect(stepper.locator(".ir-work:visible")).to_have_text("Running dawdle")
    expect(stepper.get_by_text("4 passes with no change")).to_be_visible()
    expect(stepper.locator(".ir-work")).to_be_hidden()
    assert lab.errors == []


def test_progress_in_a_cell_and_other_kinds_of_trace(lab):
    tool = support.tool("mlir-opt-22")
    known = PROGRAM.replace("toy.log", "// ")
    command = [tool, "--lower-affine", "--canonicalize", "--mlir-print-ir-after-all"]
    log = subprocess.run(command, input=known, text=True, capture_output=True, check=True).stderr
    (lab.folder / "passes.log").write_text(log)
    lab.write(
        "kinds.ipynb",
        "import os, time, irkit.rewrite\n"
        "@irkit.rewrite.define_pass('wait')\n"
        "def wait(module):\n"
        "    while not os.path.exists('go'): time.sleep(0.05)\n"
        "    raise ValueError('gave up')\n"
        f"irkit.trace({PROGRAM!r}, 'lower-affine,wait')",
        f"irkit.trace({known!r}, 'lower-affine,convert-scf-to-cf', tool={tool!r})",
        "irkit.load_dump('passes.log')",
    )
    page = lab.open("kinds.ipynb")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    bar = page.locator(".jp-RenderedHTML", has=page.locator("progress"))
    expect(bar).to_contain_text("Running wait")
    (lab.folder / "go").touch()
    failed, by_tool, from_log = (page.locator(".ir-stepper").nth(i) for i in range(3))
    expect(failed.locator(".ir-diagnostics:visible")).to_contain_text(
        "gave up  notebook cell, line 5"
    )
    expect(failed.locator(".ir-pass[aria-current=true]")).to_contain_text("failed")
    expect(bar).to_have_count(0)
    line(by_tool, "scf.for", "added").click()
    by_tool.locator(".ir-jump", has_text="made by convert-scf-to-cf").first.click()
    expect(line(by_tool, "cf.cond_br", "added")).to_be_visible()
    from_log.get_by_text("Next").click()
    expect(line(from_log, "arith.addi", "removed")).to_be_visible()

    expect(from_log).to_have_css("background-color", "rgb(255, 255, 255)")
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    page.set_viewport_size({"width": 520, "height": 900})
    expect(from_log).to_have_css("background-color", "rgb(17, 17, 17)")
    expect(line(from_log, "arith.addi", "removed").locator(".ir-gutter")).to_have_text("-")
    assert from_log.evaluate("view => view.scrollWidth <= view.clientWidth")
    assert lab.errors == []


def test_a_saved_page_steps_offline(lab, tmp_path):
    irkit.trace(PROGRAM, PIPELINE).save_html(file := tmp_path / "trace.html")
    page, errors, requests = lab.browser.new_page(offline=True), [], []
    page.on("console", lambda entry: entry.type == "error" and errors.append(entry.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    page.goto(file.as_uri())
    stepper = page.locator(".ir-stepper")
    check_source_and_sides(stepper)
    page.keyboard.press("ArrowDown")
    expect(stepper.locator(".ir-title")).to_contain_text("canonicalize")
    assert (page.evaluate("window.hit"), errors) == (None, [])
    assert set(requests) <= {"file", "blob"}
    page.close()

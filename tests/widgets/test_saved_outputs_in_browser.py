"""Outputs in real JupyterLab, with their kernel and without."""

import copy
import gzip
import json
import re
from base64 import b64encode
from itertools import chain

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect

import support
from jupyter_lab import running_lab
from support import TESTS
from widgets.test_recording import unpacked

expect.set_options(timeout=30_000)

WIDGET = "application/vnd.jupyter.widget-view+json"
MARKUP = (
    "<img src=x onerror=window.hit=1><svg onload=window.hit=1></svg><script>window.hit=1</script>"
)
PLAN = """substrait.plan version 0 : 42 : 1 {
  relation {
    %0 = named_table @orders as ["a"] : rel<si32>
    yield %0 : rel<si32>
  }
}"""
SETUP = f"""
import sys; sys.path.insert(0, {str(TESTS)!r})
import irkit, planted, watched
from widgets.test_stepper import MATMUL, chain
%load_ext irkit
shader = "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {{}}"
plan = {PLAN!r}
planted.simplify.add(planted.shift_for_divide);"""
VIEWS = {
    "irkit.trace(MATMUL, 'lower-affine,cse')": "lower-affine",
    "irkit.blame(planted.haystack(), 'canonicalize')": "shift_for_divide",
    "irkit.trace(chain(1600), 'canonicalize')": "arith.andi",
    "irkit.parse(MATMUL)": "affine.for",
    "irkit.graph(MATMUL)": "",
    "irkit.watch(watched.TEXT, 'main', *watched.arguments(4))": "@main",
    "irkit.diff(MATMUL, irkit.apply(MATMUL, 'lower-affine'))": "scf.for",
    "irkit.parse(plan)": "orders",
    "irkit.diff(plan, plan.replace('orders', 'sales'))": "sales",
    "irkit.disassemble(shader)": "OpCapability",
    "irkit.leftovers(MATMUL)": "lower-affine",
    "irkit.edit(MATMUL, 'lower-affine')": "scf.for",
    "irkit.parse('arith.adi' + '\\n//' * 300 + '\\narith.muil')": "'arith.muil' is unknown",
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as running:
        yield running


def sample(name):
    """Never write these again: they stand for the notebooks that users have."""
    return nbformat.read(TESTS / "widgets/notebooks" / f"{name}.json", as_version=4)


def put(lab, name, notebook, is_trusted):
    notebook.metadata.title = name  # trust goes by content
    nbformat.write(notebook, lab.folder / name)
    if is_trusted:
        NotebookNotary(data_dir=str(lab.folder.parent / "jupyter_data_dir")).sign(notebook)


def is_trusted(page):
    return page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(1).trusted")


def outputs(page, state):
    return page.locator(f".irkit-output[data-irkit={state}]")


def save(page):
    with page.expect_response(
        lambda reply: reply.request.method == "PUT" and "contents" in reply.url
    ):
        page.locator(".jp-InputPrompt").first.click()
        page.keyboard.press("Control+s")


def check_steps(stepper):
    title = stepper.locator(".ir-title")
    expect(title).to_contain_text("lower-affine")
    title.click()
    stepper.page.keyboard.press("End")
    stepper.page.keyboard.press("ArrowLeft")
    expect(title).to_contain_text(" on affine.")
    stepper.page.keyboard.press("ArrowRight")
    expect(title).to_contain_text("on affine.for")
    stepper.locator(".ir-row[data-kind~=added]", has_text="scf.for").first.click()
    expect(stepper.locator(".ir-relatives")).to_contain_text("affine.for")
    stepper.page.keyboard.press("ArrowDown")
    expect(title).to_contain_text("cse")
    stepper.page.keyboard.press("ArrowUp")
    expect(title).to_contain_text("lower-affine")
    expect(stepper.locator(".ir-alert")).to_be_empty()


def check_all_are_saved(lab):
    page, saved = lab.page, outputs(lab.page, "saved")
    expect(saved).to_have_count(len(VIEWS))
    for output, text in zip(saved.all(), VIEWS.values(), strict=True):
        expect(output).to_contain_text(text)
        expect(output).to_contain_text(re.compile("Saved output|No kernel"))
    assert saved.nth(4).locator("img").evaluate("image => image.naturalWidth") > 100
    check_steps(saved.nth(0))
    expect(saved.nth(1).locator("pre").first).to_contain_text("✗")
    expect(saved.nth(1).locator(".ir-flag")).to_be_visible()
    saved.nth(1).locator("[data-kind=item]", has_text="whole pass").click()
    expect(saved.nth(1).locator(".ir-title")).to_contain_text("canonicalize")
    expect(saved.nth(2)).to_contain_text("It does not step: it is past the limit of 3,000 ops")
    expect(page.get_by_text("model not found")).to_have_count(0)
    assert lab.errors == []


def check_all_are_live(lab):
    live = outputs(lab.page, "live")
    expect(live.filter(has=lab.page.locator(".irkit"))).to_have_count(len(VIEWS))
    check_steps(live.first)
    expect(live.first.get_by_role("button", name="The data flow")).to_be_visible()


def test_every_view_is_live_with_its_kernel_and_saved_without(lab):
    lab.write("views.ipynb", SETUP, *VIEWS)
    page = lab.open("views.ipynb")
    lab.run_all()
    check_all_are_live(lab)
    save(page)
    notebook = nbformat.read(lab.folder / "views.ipynb", as_version=4)

    page = lab.open("views.ipynb")
    check_all_are_live(lab)
    page.locator(".jp-InputPrompt").first.click()
    page.keyboard.type("00")
    page.get_by_role("button", name="Confirm Kernel Restart").click()
    check_all_are_saved(lab)

    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    put(lab, "untrusted.ipynb", notebook, is_trusted=False)
    for name in "views.ipynb", "untrusted.ipynb":
        assert is_trusted(lab.switch_to(name)) == (name == "views.ipynb")
        check_all_are_saved(lab)


def test_a_tutorial_is_run_saved_shut_down_and_reopened(lab):
    page = lab.switch_to("01-tour.ipynb")
    lab.run_all()
    expect(outputs(page, "live").locator(".ir-stepper")).to_be_visible()
    views = page.locator(".irkit-output").count()
    save(page)
    lab.command("notebook:shutdown-kernel")
    expect(outputs(page, "saved")).to_have_count(views)
    lab.switch_to("01-tour.ipynb")
    expect(outputs(page, "saved")).to_have_count(views)
    stepper = page.locator(".ir-stepper").first
    stepper.get_by_text("Next").click()
    expect(stepper.locator(".ir-title")).to_contain_text("on affine.")
    expect(page.get_by_text("model not found")).to_have_count(0)
    assert lab.errors == []


def test_notebooks_of_earlier_releases_and_later_ones(lab):
    notebook, old = sample("version-1"), sample("release-0.2.0")
    packed = notebook.cells[0].outputs[0].metadata.irkit.stepper
    for saved in [
        {"version": 2, "stepper": packed},
        {"version": 1, "stepper": packed[:400] + packed[404:]},
        {"version": 1, "stepper": b64encode(gzip.compress(b'{"traces": 3}')).decode()},
        None,
    ]:
        notebook.cells.append(cell := nbformat.v4.new_code_cell())
        cell.outputs = copy.deepcopy(notebook.cells[0].outputs)
        cell.outputs[0].metadata.irkit = saved
    notebook.cells += old.cells
    put(lab, "samples.ipynb", notebook, is_trusted=True)
    assert is_trusted(lab.switch_to("samples.ipynb"))
    expect(outputs(lab.page, "saved")).to_have_count(8)
    stepper, blame, newer, *damaged, old_stepper, old_graph = outputs(lab.page, "saved").all()

    stepper.locator("[data-kind=fold]").click()
    expect(stepper.locator(".ir-diff:visible")).to_contain_text("%b = arith.mulf")
    check_steps(stepper)
    expect(blame.locator(".ir-flag")).to_be_visible()
    expect(newer).to_contain_text("A newer irkit saved it")
    for output in damaged:
        expect(output).to_contain_text("What it saved is damaged")
    for output in newer, *damaged, old_stepper:
        expect(output.locator("pre")).to_contain_text("scf.for")
    expect(old_graph.locator("img")).to_be_visible()
    assert lab.errors == []


def test_drafts_of_version_1_open_and_newer_ones_are_left_as_they_are(lab):
    notebook = sample("drafts-1")
    notebook.cells.append(newer := nbformat.v4.new_code_cell())
    newer.outputs = notebook.cells[0].outputs
    newer.metadata.irkit_drafts = stored = {"version": 2, "drafts": [{"typed": "?"}]}
    put(lab, "drafts.ipynb", notebook, is_trusted=False)
    page = lab.switch_to("drafts.ipynb")
    first, second = (page.locator(".ir-editor").nth(index) for index in (0, 1))
    expect(first.locator(".cm-line")).to_have_text(["// given, and typed"])
    expect(first.get_by_label("Pipeline", exact=True)).to_have_value("canonicalize")
    expect(first.locator(".ir-output")).to_contain_text("module {")
    expect(second.locator(".cm-line")).to_have_text(["// given"])
    second.get_by_label("MLIR text").press("x")
    expect(second).to_contain_text("kept in this browser only")
    cells = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
    assert cells[1]["metadata"]["irkit_drafts"] == stored


def test_an_untrusted_notebook_runs_nothing(lab):
    notebook = sample("version-1")
    stepper, blame = (cell.outputs[0] for cell in notebook.cells)
    saved = unpacked(blame.metadata.irkit)
    saved["opening"]["mode"] = "graph"
    for step in chain(*saved["traces"][0]["steps"]):
        step |= {"title": [["", MARKUP]], "equation": MARKUP, "graph": {"svg": MARKUP}}
    packed = b64encode(gzip.compress(json.dumps(saved).encode())).decode()
    blame.metadata.irkit.update(stepper=packed, above=MARKUP, note=MARKUP)
    stepper.metadata.irkit.version = 2
    stepper.data["text/html"] += MARKUP
    stepper.data[WIDGET] = {"model_id": "planted", "version_major": 2, "version_minor": 1}
    put(lab, "planted.ipynb", notebook, is_trusted=False)
    page = lab.switch_to("planted.ipynb")
    expect(page.locator(".ir-title")).to_have_text(MARKUP)
    expect(outputs(page, "saved")).to_have_count(2)
    assert not page.locator(".irkit-output :is(script, [onerror], [onload])").count()
    assert page.evaluate("window.hit") is None


def test_without_the_extension_a_view_is_live_and_a_saved_one_is_its_html(lab):
    put(lab, "plain.ipynb", sample("version-1"), is_trusted=False)
    lab.extension = False
    page = lab.open("plain.ipynb")
    lab.extension = True
    expect(page.locator(".jp-RenderedHTML").first).to_contain_text("scf.for")
    lab.run_all()
    check_steps(page.locator(".ir-stepper").first)
    expect(page.locator(".irkit-output")).to_have_count(0)

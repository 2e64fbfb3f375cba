"""Pages that need no kernel or network: the stepper's, and nbconvert's."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import irkit
import planted
import support
from irkit.cli.lab import tutorials
from irkit.debug.diffing.diff import Lens
from irkit.support.errands import finish
from irkit_widgets.base.assets import assets
from irkit_widgets.base.diff_rows import DiffRows
from irkit_widgets.stepper import Stepper, page
from irkit_widgets.stepper.op import tracing
from widgets.long_log import long_log
from widgets.test_recording import PROGRAM
from widgets.test_stepper import LOOPS, TO_LLVM, chain

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=support.tool("chromium"), args=["--no-sandbox"]
        )


@pytest.fixture
def tab(browser):
    tab, errors = browser.new_page(offline=True), []
    tab.on("pageerror", lambda error: errors.append(str(error)))
    yield tab
    tab.close()
    assert errors == []


def test_a_large_function_unfolds_and_has_lineage(tab, tmp_path):
    text = chain(1200).replace("%v21 = arith.muli", "%v21 = arith.ori")
    irkit.trace(text, "canonicalize,convert-to-llvm").save_html(file := tmp_path / "large.html")
    tab.goto(file.as_uri())
    diff = tab.locator(".ir-diff:visible")
    expect(tab.locator(".ir-title")).to_contain_text("canonicalize")
    tab.keyboard.press("End")
    expect(tab.locator(".ir-title")).to_contain_text(" on arith.")
    diff.locator("[data-kind=fold]").first.click()
    expect(diff.locator(".ir-row").nth(4)).to_have_text("%v4 = arith.muli %v3, %v3 : i32")
    diff.locator(".ir-row", has_text="%v4 =").click()
    expect(tab.locator(".ir-relatives")).to_contain_text("%v4 = llvm.mul")
    tab.get_by_role("button", name="erased by").click()
    expect(diff.locator("[data-kind~=added]")).to_have_text("+  %v4 = llvm.mul %v3, %v3 : i32")
    expect(tab.get_by_role("button", name="Why not?")).to_be_hidden()


def test_past_its_limit_a_page_says_that_it_has_no_lineage(tab, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "LIMITS", page.LIMITS._replace(ops=10))
    irkit.trace(PROGRAM, "lower-affine").save_html(file := tmp_path / "page.html")
    tab.goto(file.as_uri())
    tab.locator("[data-kind~=added]").first.click()
    expect(tab.locator(".ir-lineage")).to_contain_text("too large for its lineage")


def located_log():
    """With locations, which several ops share."""
    trace, parts = irkit.trace(PROGRAM, TO_LLVM), []
    for run in trace.passes:
        text = run.module.to_text(debug_info=True, local_scope=True)
        parts.append(f"// -----// IR Dump After Pass ({run.name}) //----- //\n{text}\n\n")
    return "".join(parts)


def load(folder, text):
    (log := folder / "passes.log").write_text(text)
    return irkit.load_dump(log)


TRACES = {
    "lowering": lambda folder: irkit.trace(PROGRAM, f"inline,symbol-dce,cse,{TO_LLVM}"),
    "loops": lambda folder: irkit.trace(PROGRAM, LOOPS),
    "log": lambda folder: load(folder, long_log(12)),
    "located log": lambda folder: load(folder, located_log()),
    "real log": lambda folder: irkit.load_dump(support.TESTS / "doc_files/after-all.log"),
}
ASK = """async ([script, packed, requests]) => {
  const { unpack, SavedKernel } = await (await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })))).default.render();
  const kernel = new SavedKernel(await unpack(packed));
  return JSON.stringify(requests.map(([pass, rewrite, method, ...values]) => (kernel._go_to(pass, rewrite), kernel[method](...values))));
}"""


def ask(tab, folder, stepper, requests):
    """The saved kernel's answer to each request, at its place."""
    scripts = os.path.relpath(Path(page.__file__).parent, folder)
    (entry := folder / "entry.js").write_text(
        f'import {{ unpack }} from "{scripts}/saved_format.js";\n'
        f'import {{ SavedKernel }} from "{scripts}/saved_kernel.js";\n'
        "export default { render: () => ({ unpack, SavedKernel }) };"
    )
    return json.loads(tab.evaluate(ASK, [assets(entry)[0], stepper.saved()["stepper"], requests]))


def told(found):
    lines = [
        (
            x["after"],
            "".join(text for _, text in x["spans"]),
            [(y["text"], *y["place"]) for y in x["links"]],
        )
        for x in found["entries"]
    ]
    return lines, found["advice"]


@pytest.mark.parametrize("name", TRACES)
def test_saved_lineage_is_the_kernels(name, tab, tmp_path):
    trace, asked, wanted = TRACES[name](tmp_path), [], []
    for index, run in enumerate(trace.passes):
        for rewrite, step in [(None, run), *enumerate(run.rewrites)]:
            rows = DiffRows(step.diff, step.root_id, is_whole=step.is_printed)
            for row in range(len(rows)):
                if (owner := rows.owner(row)) is not None and (
                    rewrite is None or rows[row].gutter != " "
                ):
                    asked.append((index, rewrite, "_lineage", "diff", 0, row))
                    wanted.append(told(finish(tracing(trace, index, owner, rows[row]))))
    assert len(wanted) > 20
    assert list(map(told, ask(tab, tmp_path, Stepper(trace), asked))) == wanted


@pytest.mark.parametrize("name", ["lowering", "log"])
def test_all_the_saved_ir_is_the_traces_on_both_sides(name, tab, tmp_path):
    stepper, asked, wanted = Stepper(TRACES[name](tmp_path)), [], []
    stepper.whole, stepper.mode = True, "split"
    for index, run in enumerate(stepper.trace.passes):
        for rewrite, step in [(None, run), *enumerate(run.rewrites)]:
            diff = step.diff_through(Lens(is_whole=True))
            for pane, other in ("before", "+"), ("diff", "-"):
                asked.append((index, rewrite, "_read_text", pane, 0, 0, 10_000))
                wanted.append("".join(f"{x.text}\n" for x in diff if x.sign != other))
    assert ask(tab, tmp_path, stepper, asked) == wanted


def test_a_page_offers_the_reproducer(tab, tmp_path):
    def bad(module):
        raise ValueError("no way")

    with planted.defined_pass(bad):
        trace = irkit.trace("func.func @f(%x: i8) -> i8 { return %x : i8 }", "cse,bad")
    trace.save_html(file := tmp_path / "failed.html")
    tab.goto(file.as_uri())
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download the reproducer").click()
    assert Path(download.value.path()).read_text() == trace.reproducer
    tab.keyboard.press("ArrowUp")
    expect(tab.locator(".ir-empty:visible")).to_contain_text("as it was")
    expect(tab.locator(".ir-diff:visible")).to_contain_text("return %x : i8")


def test_nbconvert_makes_a_page_that_reads_offline(tab, tmp_path):
    shutil.copytree(tutorials(), tmp_path, dirs_exist_ok=True)
    command = [sys.executable, "-m", "nbconvert", "--to", "html", "--execute", "01-tour.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tab.goto((tmp_path / "01-tour.html").as_uri())
    outputs = tab.locator(".jp-OutputArea-output")
    assert all(
        x.bounding_box()["height"] > 10
        for x in outputs.filter(has=tab.locator("script, img, span")).all()
    )
    expect(outputs.filter(has_text="lower-affine").filter(has_text="scf.for").first).to_be_visible()
    expect(outputs.locator("img").first).to_be_visible()
    assert "jupyter.widget-view" not in tab.content()

"""What the tests of editing do in JupyterLab, with the extension and without."""

import contextlib
import re
import time

import nbformat
from playwright.sync_api import expect

from jupyter_lab import IS_IDLE, KERNEL

SUM = "func.func @f(%a: i32) -> i32 {\n  %b = arith.subi %a, %a : i32\n  return %b : i32\n}"


def cell(lab, index):
    return lab.page.locator(".jp-Notebook .jp-Cell").nth(index)


def run(lab, *indices):
    for index in indices:
        lab.page.evaluate("i => jupyterapp.shell.currentWidget.content.activeCellIndex = i", index)
        lab.command("notebook:run-cell")


def restart(lab):
    lab.page.evaluate(f"{KERNEL}.restart()")
    lab.page.wait_for_function(IS_IDLE)


def expect_text(editor, text):
    """Spaces count."""
    lines = [re.compile(f"^{re.escape(line)}$") for line in text.split("\n")]
    expect(editor.locator(".cm-line")).to_have_text(lines)


def expect_card(token, text):
    """CodeMirror forgets a pointer at rest when a verdict redraws the line, so it moves again."""
    for _ in range(10):
        token.page.mouse.move(0, 0)
        token.hover()
        with contextlib.suppress(AssertionError):
            return expect(token.page.locator(".ir-tip", has_text=text)).to_be_visible(timeout=3000)
    raise AssertionError(f"no card says '{text}'")


def drafts_on_disk(lab, name, index, wanted):
    """Once the file has the text that is wanted."""
    file, deadline = lab.folder / name, time.monotonic() + 30
    while not (wanted in (text := file.read_text()) and text.endswith("}\n")):
        assert time.monotonic() < deadline, f"{name} was not saved with '{wanted}'"
        lab.page.wait_for_timeout(50)
    drafts = nbformat.reads(text, 4).cells[index].metadata.get("irkit_drafts", {})
    return {draft["field"]: draft["typed"] for draft in drafts.get("drafts", [])}

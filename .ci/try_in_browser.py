"""Sees each part of the extension work, in the `irkit lab` of ./venv."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

from editing import SUM, cell, drafts_on_disk, restart, run
from jupyter_lab import running_lab

expect.set_options(timeout=60_000)

with running_lab(Path.cwd(), shutil.which("chromium"), venv=Path.cwd() / "venv") as lab:
    views = f"display(irkit.trace({SUM!r}, 'canonicalize'), irkit.edit({SUM!r}))"
    lab.write("new.ipynb", "%%mlir\narith.adi", f"import irkit\n{views}")
    page = lab.open("new.ipynb")
    # The kernel has not loaded irkit, so this is the server's answer.
    expect(cell(lab, 0).locator(".ir-under-error")).to_have_text("arith.adi")

    run(lab, 1)
    expect(page.locator(".ir-editor")).to_contain_text("✓ valid")
    page.locator(".ir-editor .cm-content").press_sequentially("// typed")
    page.keyboard.press("Control+s")
    assert "// typed" in drafts_on_disk(lab, "new.ipynb", 1, "// typed")["text"]

    restart(lab)
    expect(page.locator(".ir-editor")).to_contain_text("No kernel")
    page.locator("[data-irkit=saved] .ir-stepper").press("ArrowRight")
    expect(page.locator(".ir-title")).to_contain_text("on arith.subi")

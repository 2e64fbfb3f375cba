"""The views of blame, comparisons and explanations in real JupyterLab."""

from playwright.sync_api import expect

import support
from jupyter_lab import running_lab
from support import TESTS

expect.set_options(timeout=30_000)

SETUP = f"""
import sys; sys.path.insert(0, {str(TESTS)!r})
import irkit, planted
module, pipeline = irkit.parse(planted.haystack()), "lower-affine,cse,canonicalize"
good = irkit.trace(module, pipeline)
planted.simplify.add(planted.shift_for_divide);"""


def test_the_views(tmp_path):
    with running_lab(tmp_path, support.tool("chromium")) as lab:
        lab.write(
            "hunt.ipynb",
            SETUP,
            "irkit.blame(module, pipeline)",
            "irkit.diff(good, irkit.trace(module, pipeline))",
            "irkit.why_not(next(op for op in module.walk() if op.name == 'arith.divsi'))",
        )
        page = lab.open("hunt.ipynb")
        lab.run_all()
        expect(page.locator(".ir-report").first.locator(".ir-removed")).to_have_text("-12")
        expect(page.locator(".ir-stepper .ir-title")).to_contain_text("shift_for_divide")
        expect(page.locator(".ir-report").last).to_contain_text("integer_of(op.rhs) != 4")

        comparison = page.locator(".ir-comparison")
        expect(comparison.locator("[aria-current=true]")).to_contain_text("canonicalize")
        comparison.locator("[data-kind=fold]").first.click()
        expect(comparison.locator(".ir-diff .ir-row").first).to_contain_text("module {")
        comparison.locator("[data-kind=item]", has_text="cse").click()
        expect(comparison.get_by_text("The IR is the same.")).to_be_visible()
        page.keyboard.press("ArrowDown")
        expect(comparison.locator("[data-kind~=added]", has_text="shrsi").first).to_be_visible()
        assert lab.errors == []

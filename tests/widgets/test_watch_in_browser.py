"""Values beside their ops, in real JupyterLab."""

from playwright.sync_api import expect

import support
from jupyter_lab import running_lab
from support import TESTS

expect.set_options(timeout=30_000)

SETUP = f"""
import sys; sys.path.insert(0, {str(TESTS)!r})
import irkit, watched
from irkit.dialects import arith
"""
BLAME = """
@irkit.rewrite.simplify.add
def add_for_multiply(op: arith.MulI, rewriter):
    return arith.AddI(op.lhs, op.rhs)

irkit.blame(watched.PRODUCT, "canonicalize", args=watched.factors())"""


def test_values(tmp_path):
    with running_lab(tmp_path, support.tool("chromium")) as lab:
        lab.write(
            "values.ipynb",
            SETUP,
            "irkit.watch(watched.TEXT, 'main', *watched.arguments(200))",
            "irkit.trace(watched.TEXT, 'inline')",
            BLAME,
        )
        page = lab.open("values.ipynb")
        lab.run_all()
        view = page.locator(".ir-watch")

        def margin(code, within=view):
            return within.locator(".ir-row", has_text=code).last.locator(".ir-margin")

        expect(margin("%sum =")).to_have_text("2.0")
        expect(view.locator("[data-kind~=unreached]")).to_have_count(1)
        margin("%sum =").click()
        expect(view.locator(".ir-dial")).to_contain_text("of 200")
        page.keyboard.press(">")
        expect(margin("%sum =")).to_have_text("4.0")
        view.get_by_label("Trip 1", exact=True).fill("4")
        page.keyboard.press("Enter")
        expect(margin("memref.store")).to_have_text("%m holds <8> 0 … 16")
        expect(margin("%y =")).to_have_text("16.0")
        page.keyboard.press("x")
        expect(view.locator(".ir-cursor .ir-margin")).to_have_text("inf")
        expect(margin("scf.for")).to_contain_text("trip 128 of 200")

        margin("linalg.map").click()
        expect(view.locator("[data-cell=nan]")).to_have_count(7)
        view.locator("[data-cell=infinity]").hover()
        expect(view.locator(".ir-readout")).to_have_text("[1, 2, 4]  -inf")
        page.keyboard.press("{")
        expect(view.locator("[data-cell=positive]")).to_have_count(24)

        stepper = page.locator(".ir-stepper").first
        stepper.get_by_role("button", name="show its values").click()
        expect(stepper.locator(".ir-call")).to_contain_text("@main(")
        margin("arith.addf", stepper).click()
        expect(stepper.locator(".ir-dial")).to_contain_text("of 3")
        page.keyboard.press(">")
        expect(margin("arith.addf", stepper)).to_have_text("4.0")

        page.keyboard.press("x")
        expect(stepper.locator("[data-cell=nan]").first).to_be_visible()

        difference = page.locator(".ir-difference")
        expect(difference).to_contain_text("in 300 of 12,000 elements; [2, 10, 30] is 8, not 12")
        difference.locator("[data-cell=differs]").first.click()
        expect(difference.locator(".ir-spelled").first).to_have_text("12" * 4)
        stepper = page.locator(".ir-stepper").last
        stepper.locator(".ir-heading").click()
        page.keyboard.press("v")
        expect(margin("arith.xori", stepper)).to_have_text(
            "<3x40x100> 4 … 12  was <3x40x100> 4 … 8"
        )
        margin("arith.addi", stepper).click()
        expect(stepper.locator(".ir-heat > span")).to_have_count(20 * 50)
        assert lab.errors == []

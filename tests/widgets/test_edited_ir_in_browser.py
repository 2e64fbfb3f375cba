"""A listing and a graph in real JupyterLab, whose module a later cell edits."""

from playwright.sync_api import expect

import support
from editing import cell, run
from jupyter_lab import running_lab

expect.set_options(timeout=30_000)

TEXT = """func.func @f(%x: i32) -> i32 {
  %dead = arith.muli %x, %x : i32
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}"""
CELLS = [
    f"import irkit\nmodule = irkit.parse({TEXT!r})\nmodule",
    "irkit.graph(module, listing=True)",
    "module.clone().walk()[2].erase(); 'a copy'",
    "module.walk()[2].erase(); 'the module'",
]


def test_views_say_that_their_module_was_edited_and_show_it_anew(tmp_path):
    with running_lab(tmp_path, support.tool("chromium")) as lab:
        lab.write("edited.ipynb", *CELLS)
        lab.open("edited.ipynb")
        listing, graph = (cell(lab, index).locator(".irkit").first for index in (0, 1))
        bars = [view.locator("> .ir-edited") for view in (listing, graph)]
        card, stage = listing.locator(".ir-card"), graph.locator(".ir-stage")

        run(lab, 0, 1, 2)
        expect(cell(lab, 2).locator(".jp-OutputArea")).to_contain_text("a copy")
        listing.get_by_text("%1", exact=True).first.hover()
        expect(card).to_contain_text("result of arith.addi")
        expect(bars[0]).to_be_hidden()

        run(lab, 3)
        expect(cell(lab, 3).locator(".jp-OutputArea")).to_contain_text("the module")
        listing.get_by_text("%0", exact=True).first.hover()
        stage.locator(".node", has_text="arith.muli").click()
        for view, bar in zip((listing, graph), bars, strict=True):
            expect(bar).to_contain_text("This is how it was")
            expect(view).to_contain_text("arith.muli")
        expect(card).to_be_hidden()

        for view, bar in zip((listing, graph), bars, strict=True):
            bar.get_by_role("button").click()
            expect(bar).to_contain_text("This is the edited IR")
            expect(view).not_to_contain_text("arith.muli")
        stage.locator(".node", has_text="arith.addi").click()
        expect(graph.locator(".ir-beside .ir-cursor")).to_contain_text("%0 = arith.addi")
        listing.get_by_text("%0", exact=True).first.hover()
        expect(card).to_contain_text("result of arith.addi")
        assert lab.errors == []

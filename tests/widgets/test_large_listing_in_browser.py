"""What a listing and a graph of many ops show in JupyterLab before all of them is printed."""

import pytest
from playwright.sync_api import expect

import support
from jupyter_lab import running_lab

expect.set_options(timeout=30_000)

SETUP = """
import pathlib, time
import irkit
from irkit_widgets.listing import text

module = irkit.parse("".join(f"%v{n} = arith.constant {n} : i32\\n" for n in range(20_000)))
printing = text.Form.printing

def printing_once_let_go(root, options):
    while pathlib.Path("generic" if options.generic else "custom").exists():
        time.sleep(0.01)
        yield
    return (yield from printing(root, options))

text.Form.printing = printing_once_let_go
"""
EDIT = "display(copy := module.clone()); copy.children()[0].erase()"
CELLS = [SETUP, "module", EDIT, "irkit.graph(module, max_ops=20)"]


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as lab:
        lab.write("large.ipynb", *CELLS)
        lab.open("large.ipynb")
        lab.command("notebook:run-cell")
        yield lab


@pytest.fixture
def folder(notebook):
    """A form is not printed while there is a file of its name."""
    yield notebook.folder
    for form in "custom", "generic":
        (notebook.folder / form).unlink(missing_ok=True)
    assert notebook.errors == []


def start(lab, number):
    lab.command("notebook:clear-all-cell-outputs")
    lab.page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {number}")
    lab.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-cell') }")
    return lab.page.locator(".jp-CodeCell").nth(number).locator(".jp-OutputArea")


def test_the_first_lines_come_first_and_an_edit_afterwards_is_not_seen(notebook, folder):
    (hold := folder / "custom").touch()
    output = start(notebook, 2)
    expect(output).to_contain_text("line numbers are to come")
    expect(output).to_contain_text("%c0_i32 = arith.constant 0 : i32")
    hold.unlink()
    expect(output.locator(".ir-heading")).to_contain_text("20,002 lines")
    expect(output.locator(".ir-row").nth(1)).to_contain_text("%c0_i32")
    expect(output).not_to_contain_text("to come")


@pytest.mark.parametrize(("clicks", "text"), [(1, '"arith.constant"()'), (2, "= arith.constant")])
def test_the_reader_scrolls_while_another_form_is_printed(notebook, folder, clicks, text):
    (hold := folder / "generic").touch()
    view = start(notebook, 1).locator(".ir-listing")
    view.get_by_text("Generic", exact=True).click()
    expect(view.locator(".ir-work")).to_have_text("Printing")
    view.locator(".ir-pane").evaluate("(pane) => (pane.scrollTop = 20 * 9000)")
    row = view.locator(".ir-row[data-index='9005']")
    expect(row).to_contain_text("= arith.constant")
    if clicks == 2:
        view.get_by_text("Generic", exact=True).click()
    hold.unlink()
    expect(view).to_have_attribute("aria-busy", "false")
    expect(row).to_contain_text(text)
    expect(row).to_be_in_viewport()
    expect(view.locator(".ir-work")).to_be_hidden()


def test_a_graph_is_searched_while_its_listing_is_printed(notebook, folder):
    (hold := folder / "custom").touch()
    view = start(notebook, 3).locator(".ir-graph")
    view.get_by_text("Listing", exact=True).click()
    view.get_by_label("Search the graph").fill("constant 19999")
    expect(view).to_contain_text("1 of 1 result")
    expect(view.locator(".ir-listing")).to_have_count(0)
    hold.unlink()
    expect(view.locator(".ir-cursor")).to_contain_text("constant 19999")

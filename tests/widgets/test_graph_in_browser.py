"""The graph in real JupyterLab. Each test has a cell of its own."""

import re

import pytest
from playwright.sync_api import expect

import support
from jupyter_lab import running_lab
from present.test_graph import chain, texts
from present.test_graph_kinds import BRANCHES, CALLS, TWO_SUMS

expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=window.hit=1>"
CELLS = {
    "kinds": f"import irkit\nirkit.graph({CALLS + BRANCHES!r})",
    "slice": f"irkit.graph({TWO_SUMS!r})",
    "long": f"irkit.graph({chain(300)!r}, max_ops=30)",
    "listing": f"irkit.graph({TWO_SUMS!r}, kind='control')",
    "zoom": f"irkit.graph({TWO_SUMS!r})",
    "markup": f"""irkit.graph('"a.b"() {{k = "{MARKUP}"}} : () -> ()', kind='control')""",
}


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as lab:
        lab.write("graph.ipynb", *CELLS.values())
        lab.open("graph.ipynb")
        lab.run_all()
        yield lab


@pytest.fixture
def graph(notebook, request):
    """The cell that is named by the last word of the test."""
    cell = list(CELLS).index(request.node.name.rpartition("_")[2])
    view = notebook.page.locator(".jp-CodeCell").nth(cell).locator(".ir-graph")
    yield view
    assert notebook.errors == []
    assert not any(view.locator(".ir-alert").all_text_contents())


def press(graph, key):
    expect(graph).not_to_have_attribute("aria-busy", "true")
    graph.locator(".ir-viewport").press(key)


def test_the_selection_is_kept_across_kinds(graph):
    graph.get_by_text("Calls", exact=True).click()
    expect(graph.locator(".edge", has_text="2 calls")).to_have_count(1)
    graph.locator(".node", has_text="@leaf").click()
    graph.get_by_text("Callers").click()
    expect(graph.locator(".node", has_text="@")).to_have_text([re.compile("@leaf|@main")] * 2)
    press(graph, "2")
    expect(graph.locator(".edge", has_text="4, 5")).to_have_count(1)
    expect(graph.locator(".cluster.chosen")).to_contain_text("@leaf")


def test_focus_on_a_slice(graph):
    graph.locator(".node", has_text="arith.negf").click()
    press(graph, "[")
    expect(graph.locator(".ir-slice")).to_contain_text("arith.negf")
    expect(graph.locator(".node", has_text="arith.mulf")).to_have_count(0)
    expect(graph.locator(".node", has_text="arith.addf")).to_have_count(1)
    press(graph, "Escape")
    expect(graph.locator(".node", has_text="arith.mulf")).to_have_count(1)


def test_pages_and_search_in_a_block_that_is_long(graph):
    press(graph, "/")
    graph.page.keyboard.type("%250 =")
    expect(graph.locator(".node.chosen.found")).to_contain_text("%250 =")
    expect(graph.locator(".chosen")).to_be_in_viewport()
    press(graph, "j")
    expect(graph.locator(".chosen")).to_contain_text("%251 =")
    press(graph, "0")
    graph.locator(".node.more", has_text="240 earlier ops").click()
    expect(graph.locator(".chosen")).to_contain_text("%239 =")


def test_selection_moves_both_ways_with_the_listing(graph):
    graph.get_by_text("Listing", exact=True).click()
    listing = graph.locator(".ir-listing")
    expect(listing).to_contain_text("math.exp")
    graph.locator(".line", has_text="arith.mulf").click()
    expect(listing.locator(".ir-cursor")).to_contain_text("arith.mulf")
    listing.get_by_text("math.exp").click()
    expect(graph.locator(".chosen")).to_contain_text("math.exp")


def test_collapsing_keeps_the_place_and_the_zoom(graph):
    press(graph, "+")
    loop, other = (graph.locator(".node", has_text=name) for name in ("scf.for", "math.exp"))
    loop.click()
    expect(loop).to_have_class(re.compile("chosen"))
    corner, width = loop.bounding_box(), other.bounding_box()["width"]
    press(graph, "Enter")
    expect(loop).to_contain_text("ops inside")
    assert other.bounding_box()["width"] == pytest.approx(width, abs=1)
    for axis in "xy":
        assert loop.bounding_box()[axis] == pytest.approx(corner[axis], abs=3)


def test_the_saved_file_has_text_for_markup(graph):
    expect(graph.locator(".line text")).to_contain_text(MARKUP)
    with graph.page.expect_download() as saving:
        graph.get_by_text("Save SVG").click()
    assert MARKUP in "".join(texts(saving.value.path().read_text()))
    assert graph.page.evaluate("window.hit") is None

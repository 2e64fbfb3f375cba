"""The graph in real JupyterLab. Each test has a cell of its own."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import support
from jupyter_lab import running_lab
from present.test_graph import chain, texts
from present.test_graph_flow import CHOICES, LOOPS, in_function, unary_chain
from present.test_graph_kinds import BRANCHES, CALLS, TWO_SUMS

expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=window.hit=1>"
FROM_JAX = """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.tanh %x : tensor<2xf32> loc("tanh"(callsite("model"("net.py":5:6) at "net.py":9:1)))
  return %0 : tensor<2xf32>
}"""
CELLS = {
    "kinds": f"import irkit\nirkit.graph({CALLS + BRANCHES!r})",
    "slice": f"irkit.graph({TWO_SUMS!r})",
    "long": f"irkit.graph({chain(300)!r}, max_ops=30)",
    "listing": f"irkit.graph({TWO_SUMS!r}, kind='control')",
    "zoom": f"irkit.graph({TWO_SUMS!r})",
    "markup": f"""irkit.graph('"a.b"() {{k = "{MARKUP}"}} : () -> ()', kind='control')""",
    "whole": f"irkit.graph({unary_chain(201)!r})",
    "carried": f"irkit.graph({''.join(map(in_function, LOOPS))!r})",
    "cases": f"irkit.graph({CHOICES!r})",
    "outside": f"irkit.graph({TWO_SUMS!r})",
    "program": f"irkit.graph({FROM_JAX!r})",
    "themes": f"irkit.graph({TWO_SUMS + CHOICES.replace('@f', '@g')!r}, max_ops=14)",
}
LOW_CONTRAST = """(view) => {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const [colour, opacity] of layers) {
      [pen.fillStyle, pen.globalAlpha] = [colour, opacity];
      pen.fillRect(0, 0, 1, 1);
    }
    const linear = (x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((x) => linear(x / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const hasText = (el) => [...el.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const ratios = [];
  for (const el of view.querySelectorAll(":is(text, tspan, span, button, input):not(.ir-spoken)")) {
    if (!el.checkVisibility() || !(hasText(el) || el.placeholder)) continue;
    let [layers, opacity] = [[], 1];
    for (let at = el; at !== view.parentElement; at = at.parentElement) {
      const shape = at.matches("g:not(.edge, .graph)") && at.querySelector(":scope > :is(path, polygon, rect)");
      const style = getComputedStyle(shape || at);
      layers.unshift(shape ? [style.fill, style.fillOpacity] : [style.backgroundColor, 1]);
      opacity *= getComputedStyle(at).opacity;
    }
    const style = getComputedStyle(el, el.placeholder && !el.value ? "::placeholder" : null);
    const ink = [el instanceof SVGElement ? style.fill : style.color, opacity];
    const [a, b] = [luminance(layers) + 0.05, luminance([...layers, ink]) + 0.05];
    ratios.push([el.textContent, Math.max(a / b, b / a)]);
  }
  return [ratios.length, ratios.filter(([, ratio]) => ratio < 4.5)];
}"""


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


def search(graph, text):
    graph.locator(".ir-search").click()
    graph.page.keyboard.press("Control+a")
    graph.page.keyboard.type(text)


def test_a_slice_of_201_ops_grows_from_its_op_and_is_saved_whole(graph):
    search(graph, "%v201")
    expect(graph.locator(".node.chosen")).to_contain_text("%201 =")
    graph.get_by_text("Sources").click()
    expect(graph.locator(".ir-summary")).to_contain_text("1 more source op not drawn")
    expect(graph.locator(".node", has_text="math.absi")).to_have_count(200)
    expect(graph.locator(".edge")).to_have_count(200)
    graph.locator(".ir-summary").scroll_into_view_if_needed()
    expect(graph.locator(".node.origin")).to_be_in_viewport()
    with graph.page.expect_download() as saving:
        press(graph, "s")
    assert saving.value.suggested_filename == "f-201-math.absi-sources.svg"
    saved = saving.value.path().read_text()
    assert sum(text.startswith("%") and "math.absi" in text for text in texts(saved)) == 201
    marked = ElementTree.fromstring(saved).find(".//*[@class='node op origin']")
    assert "%201 =" in "".join(marked.itertext())
    assert marked.find("{*}path").get("stroke-width") == "3"


def test_every_loop_shows_what_is_carried(graph):
    expect(graph.locator(".edge.around")).to_have_count(len(LOOPS) - 1)  # all but `scf.forall`
    expect(graph.locator(".ir-legend", has_text="carried")).to_be_visible()
    press(graph, "0")
    graph.locator(".node", has_text="scf.yield").first.click()
    expect(graph.locator(".edge.held.around")).to_have_count(1)
    expect(graph.locator(".edge.held.carried")).to_have_count(1)


def test_arms_and_signed_cases(graph):
    expect(graph.locator(".title", has_text="case -7")).to_have_count(1)
    press(graph, "2")
    for label in "case 2", "case -7", "then", "else", "-5":
        expect(graph.locator(".edge text", has_text=label)).to_have_count(1)
    expect(graph.locator(".line", has_text="cf.switch")).to_contain_text("-5: ^bb1")
    expect(graph).not_to_contain_text("4294967291")


def test_search_by_written_name_in_a_slice_and_outside(graph):
    graph.locator(".node", has_text="arith.negf").click()
    press(graph, "[")
    expect(graph.locator(".node", has_text="arith.mulf")).to_have_count(0)
    search(graph, "%s")
    expect(graph.locator(".node.chosen.found")).to_contain_text("arith.addf")
    expect(graph.locator(".ir-slice")).to_be_visible()
    search(graph, "%p")
    expect(graph.locator(".node.chosen.found")).to_contain_text("arith.mulf")
    expect(graph.locator(".ir-slice")).to_be_hidden()


def test_a_tooltip_names_the_line_of_the_program(graph):
    graph.locator(".node", has_text="stablehlo.tanh").hover()
    expect(graph.locator(".node:hover > title")).to_contain_text("from net.py:5")
    press(graph, "2")
    graph.locator(".line", has_text="stablehlo.tanh").hover()
    expect(graph.locator(".line:hover > title")).to_contain_text("from net.py:5")


def test_text_keeps_its_contrast_in_both_themes(graph, notebook):
    low = {}
    for theme in "Dark", "Light":
        notebook.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(graph.page.locator("body")).to_have_attribute(
            "data-jp-theme-name", re.compile(theme)
        )
        graph.page.wait_for_selector("#jupyterlab-splash", state="detached")
        for key, query in ("1", ""), ("2", "mulf"), ("3", "@g"), ("1", "negf"), ("[", ""):
            press(graph, key)
            search(graph, query)
            expect(graph).not_to_have_attribute("aria-busy", "true")
            count, low[theme, key, query] = graph.evaluate(LOW_CONTRAST)
            assert count > 12
        graph.get_by_text("Show all").click()
    assert {state: found for state, found in low.items() if found} == {}

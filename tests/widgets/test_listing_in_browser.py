"""The listing and diagnostics in real JupyterLab. Each test has a cell of its own."""

import pytest
from playwright.sync_api import expect

import support
from jupyter_lab import running_lab

expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=window.hit=1>"
KERNEL = f"def axpy(a, x, y):  # {MARKUP}\n    for i in range(8):\n        y[i] += a * x[i]\n"
AXPY = """func.func @axpy(%a: f32, %x: memref<8xf32>, %y: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %u = affine.load %x[%i] : memref<8xf32> loc("kernel.py":3:21)
    %v = affine.load %y[%i] : memref<8xf32> loc("kernel.py":3:9)
    %p = arith.mulf %a, %u : f32 loc(callsite("/lib/ops.py":9:1 at "kernel.py":3:19))
    %s = arith.addf %v, %p : f32 loc("kernel.py":3:14)
    affine.store %s, %y[%i] : memref<8xf32> loc("../outside.py":1:1)
  } loc("kernel.py":2:5)
  return
} loc("kernel.py":1:1)"""
BROKEN = "func.func @f(%n: i32) {\n" + "  // ...\n" * 60 + "  %y = arith.negf %n : f32\n  return\n}"
CELLS = {
    "setup": f"import irkit, ipywidgets\n%load_ext irkit\nmodule = irkit.parse({AXPY!r})",
    "hover": f"%%mlir\n{AXPY}",
    "folds": "module",
    "keys": "module",
    "source": "view = irkit.listing(module, sources='src')\n"
    "label, names = ipywidgets.Label(), {op.id: op.name for op in module.walk()}\n"
    "ipywidgets.dlink((view, 'selected'), (label, 'value'), lambda id: names.get(id, ''))\n"
    "ipywidgets.VBox([view, label])",
    "many": "%%mlir\n" + "arith.adi\n" * 60,
    "error": f"irkit.parse({BROKEN!r})",
}


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as lab:
        (lab.folder / "src").mkdir()
        (lab.folder / "src/kernel.py").write_text(KERNEL)
        (lab.folder / "outside.py").write_text("secret")
        lab.write("listing.ipynb", *CELLS.values())
        lab.open("listing.ipynb")
        lab.run_all()
        yield lab


@pytest.fixture
def lab(notebook):
    yield notebook
    assert notebook.errors == []
    assert not any(notebook.page.locator(".ir-alert").all_text_contents())


def output(lab, name):
    return lab.page.locator(".jp-CodeCell").nth(list(CELLS).index(name)).locator(".jp-OutputArea")


def middle(token):
    """The editor redraws its lines at any time, and one that is replaced has no box."""
    box = token.bounding_box() or token.bounding_box() or token.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_hovering_and_going_to_a_definition(lab):
    view = output(lab, "hover")
    card = view.locator(".ir-card")
    view.get_by_text("%y", exact=True).last.hover()
    expect(card).to_contain_text("%y : memref<8xf32>argument 2 of func.func · line 2 · 2 uses")
    expect(view.locator(".ir-lit")).to_have_text(["%y"] * 3)
    expect(view.locator(".ir-defines")).to_have_count(1)
    view.get_by_text("arith.mulf").hover()
    expect(card).to_contain_text("The rounded product.")
    view.locator(".ir-pane").get_by_text("%u", exact=True).last.click()
    expect(view.locator(".ir-cursor")).to_contain_text("%u = affine.load")
    lab.page.keyboard.press("Backspace")
    expect(view.locator(".ir-cursor")).to_contain_text("arith.mulf")
    lab.page.mouse.move(0, 0)
    expect(card).to_be_hidden()


def test_folding_searching_and_other_forms(lab):
    view = output(lab, "folds")
    view.locator("[data-kind~=open] .ir-gutter").last.click()
    expect(view.locator(".ir-hidden")).to_have_text("5 lines")
    expect(view).not_to_contain_text("affine.load")
    view.get_by_label("Search").press_sequentially("e.load")
    expect(view.locator(".ir-found")).to_have_text(["e.load"] * 2)
    expect(view.locator(".ir-matches")).to_have_text("1 of 2 lines")
    lab.page.keyboard.press("Enter")
    expect(view.locator(".ir-matches")).to_have_text("2 of 2 lines")
    view.get_by_text("Generic").click()
    expect(view.locator(".ir-cursor")).to_contain_text('"affine.load"(%arg2, %arg3)')
    view.get_by_text("Locations").click()
    expect(view).to_contain_text('loc("kernel.py":3:21)')
    expect(view.locator("[aria-pressed=true]")).to_have_count(2)


def test_keys(lab):
    view, press = output(lab, "keys"), lab.page.keyboard.press
    view.get_by_label("MLIR listing").focus()
    for _ in range(6):
        press("ArrowDown")
    expect(view.locator(".ir-cursor")).to_contain_text("arith.mulf")
    press("ArrowLeft")
    expect(view.locator(".ir-card")).to_contain_text("%0 : f32")
    press("Enter")
    expect(view.locator(".ir-cursor")).to_contain_text("%0 = affine.load")
    press(" ")
    expect(view.locator(".ir-cursor")).to_contain_text("5 lines")
    press("/")
    lab.page.keyboard.type("full")
    expect(view.locator(".ir-matches")).to_have_text("0 lines")


def test_the_source_pane_and_the_selection(lab):
    view = output(lab, "source")
    source, label = view.locator(".ir-origin"), view.locator(".widget-label").last
    view.get_by_text("arith.mulf").click()
    expect(label).to_have_text("arith.mulf")
    expect(source).to_contain_text("kernel.py:3 · 4 ops")
    expect(source.locator(".ir-lit")).to_have_text("*")
    expect(view.locator(".ir-kin")).to_have_count(4)
    source.get_by_text("range").click()
    expect(label).to_have_text("affine.for")
    for key, name in ("ArrowUp", "func.func"), ("ArrowDown", "affine.for"), ("ArrowDown", "load"):
        lab.page.keyboard.press(key)
        expect(label).to_contain_text(name)
    view.get_by_text("affine.store").click()
    expect(source).to_contain_text('loc("../outside.py":1:1) is not in src/')
    expect(source).to_contain_text(MARKUP)
    assert lab.page.evaluate("window.hit") is None


def test_an_uncaught_error_is_a_listing_with_linked_notes(lab):
    view = output(lab, "error")
    expect(view.locator(".ir-listing")).to_have_count(1)
    expect(view.locator(".ir-under-error")).to_have_text("%n")
    view.get_by_text("line 1", exact=True).click()
    expect(view.locator(".ir-cursor .ir-under-note")).to_have_text("%n")
    view.get_by_text("line 62", exact=True).click()
    expect(view.locator(".ir-cursor")).to_contain_text("arith.negf")
    expect(view).not_to_contain_text(".py")


def test_each_error_comes_into_sight(lab):
    view = output(lab, "many")
    view.get_by_text("Next error").click()
    view.get_by_label("MLIR listing").focus()
    for line in range(3, 62):
        lab.page.keyboard.press("e")
        if line % 10 == 0:
            expect(view.locator(".ir-cursor .ir-gutter")).to_have_text(str(line))
            pane, row = (view.locator(s).first.bounding_box() for s in (".ir-pane", ".ir-cursor"))
            assert pane["y"] <= row["y"] < pane["y"] + pane["height"] - 40

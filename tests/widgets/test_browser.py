"""The views in real JupyterLab."""

import re
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

import support
from jupyter_lab import running_lab

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as running:
        yield running


@pytest.fixture
def lab(server):
    yield server
    assert server.errors == []


def run(lab, name, *cells):
    lab.write(name, "import irkit\n%load_ext irkit", *cells)
    page = lab.switch_to(name)
    lab.run_all()
    return page


def test_the_server_wants_its_token(server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403"):
        direct.open(server.server["url"] + "api/contents")


def test_the_tour(lab):
    page = lab.open("01-tour.ipynb")
    # As saved, and not yet trusted.
    expect(page.locator(".jp-OutputArea pre", has_text="lower-affine")).to_be_visible()
    expect(page.locator(".jp-OutputArea img[src^='data:image/svg']")).to_have_count(2)

    lab.run_all()
    expect(page.locator(".ir-listing .ir-under-error").first).to_have_text("%n")
    stepper = page.locator(".ir-stepper")
    added = stepper.locator(".ir-diff [data-kind~=added]")
    counter = stepper.locator(".ir-counter")
    lowered_ops = added.filter(has_text=re.compile(r"scf\.for|memref\."))
    expect(lowered_ops).to_have_count(7)
    stepper.get_by_text("Next").click()
    expect(stepper.locator(".ir-title")).to_contain_text("on affine.")
    expect(lowered_ops).to_have_count(1)
    stepper.locator("[data-kind=item]", has_text="affine.store").click()
    expect(added.locator(".ir-changed")).to_have_text("memref.store")
    stepper.locator("[data-kind=fold]").first.click()
    expect(stepper.locator(".ir-diff .ir-row").first).to_contain_text("func.func @matmul")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    expect(counter).to_have_text("rewrite 1 of 3")
    expect(added.filter(has_text="cf.cond_br")).to_have_count(1)
    stepper.get_by_role("slider").fill("3")
    expect(stepper.locator(".ir-diff [data-kind~=root]").first).to_contain_text("scf.for %k")

    graph, lowered = page.locator(".ir-graph").first, page.locator(".ir-graph").last
    expect(lowered.locator(".edge.back")).to_have_count(3)
    graph.locator("text", has_text="0 to 8").click()
    expect(graph.locator(".node.closed")).to_contain_text("7 ops inside")
    graph.locator(".node.closed").click()
    node = graph.locator(".node", has_text="arith.mulf")
    expect(node).to_be_visible()
    width = node.bounding_box()["width"]
    graph.get_by_text("+", exact=True).click()
    assert node.bounding_box()["width"] > width * 1.2
    node.hover()
    expect(graph.locator(".edge.lit")).to_have_count(3)
    before = node.bounding_box()
    page.mouse.down()
    page.mouse.move(before["x"] + before["width"] / 2 + 80, before["y"])
    page.mouse.up()
    assert node.bounding_box()["x"] == pytest.approx(before["x"] + 80, abs=2)
    graph.get_by_text("Fit").click()
    assert node.bounding_box()["width"] == pytest.approx(width, abs=1)


def test_long_lists_are_windowed(lab):
    page = run(
        lab,
        "long.ipynb",
        'body = "%x = arith.constant 1 : i32\\n return"\n'
        'module = irkit.parse("".join(f"func.func @f{i}() {{ {body} }}" for i in range(3000)))\n'
        "module",
        'irkit.trace(module, "canonicalize")',
    )
    listing = page.locator(".ir-listing .ir-pane")
    listing.evaluate("pane => pane.scrollTop = pane.scrollHeight")
    expect(listing).to_contain_text("@f2999")
    stepper = page.locator(".ir-stepper")
    stepper.get_by_role("slider").fill("2500")
    expect(stepper.locator("[data-kind=item][aria-current=true]")).to_contain_text("2500")
    expect(stepper.locator(".ir-sides")).to_contain_text(re.compile("@f(2499|500)"))
    assert page.locator(".ir-row").count() < 250


def test_markup_stays_text_and_errors_have_no_traceback(lab):
    markup = "<img src=x onerror=window.hit=1><script>"
    text = f'func.func @"{markup}"() {{\n %x = arith.constant 1 : i32\n return\n}}'
    page = run(
        lab,
        "markup.ipynb",
        f"%%mlir m\n{text}",
        f"%%mlir\n{text}\n{text}",
        'irkit.trace(m, "canonicalize")',
        "irkit.graph(m)",
        f"irkit.parse('a', name={markup!r})",
    )
    outputs = page.locator(".jp-OutputArea-output")
    expect(page.locator(".irkit")).to_have_count(5)
    expect(outputs).to_contain_text(["<img src=x"] * 5)
    expect(outputs.locator("img, script")).to_have_count(0)
    expect(outputs.last).not_to_contain_text(".py")
    assert page.evaluate("window.hit") is None

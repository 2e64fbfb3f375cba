"""A long log with two compilations, in real JupyterLab and as a saved page."""

import pytest
from playwright.sync_api import expect

import support
from jupyter_lab import running_lab
from widgets.long_log import long_log

expect.set_options(timeout=30_000)

SETUP = """
import irkit
from irkit.debug.trace.log import saved

saved._SMALL_LOG = 0
def load():
    trace = irkit.load_dump("long.log")
    for number, run in enumerate(trace.passes):
        run.seconds = {77: 2.0, 33: 1.0}.get(number, 0.001)
    trace.passes[106].doubts = ["`@f0` is a guess. Add --some-flag."]
    return trace
load().save_html("long.html")
load()
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as running:
        (running.folder / "long.log").write_text(long_log(250) + long_log(20, prefix="g"))
        running.write("long.ipynb", SETUP)
        page = running.open("long.ipynb")
        running.run_all()
        expect(page.locator(".ir-stepper")).to_have_attribute("data-ready", "true")
        yield running


@pytest.fixture(scope="module", params=["live", "saved"])
def stepper(lab, request):
    page = lab.page
    if request.param == "saved":
        page = lab.browser.new_page(offline=True)
        page.on("pageerror", lambda error: lab.errors.append(str(error)))
        page.goto((lab.folder / "long.html").as_uri())
    yield page.locator(".ir-stepper")
    expect(page.locator(".ir-alert")).to_be_empty()
    assert lab.errors == []


def expect_at(stepper, number):
    expect(stepper.locator(".ir-counter")).to_contain_text(f"pass {number + 1} of")
    expect(stepper.locator(".ir-title .ir-strong")).to_have_text(f"pass-{number}")


def test_search_and_folds(stepper):
    keyboard, current = stepper.page.keyboard, stepper.locator(".ir-passes [aria-current=true]")
    opened = stepper.locator(".ir-branch[aria-expanded=true]")
    stepper.press("/")
    keyboard.type("memref.copy\n")
    expect_at(stepper, 105)
    expect(stepper.locator(".ir-result")).to_have_text(["1060 → 3pass-105", "2023 → 0pass-201"])
    expect(stepper.locator(".ir-matches")).to_have_text("1 of 2 passes")
    found = stepper.locator("[data-kind~=added] .ir-found")
    expect(found).to_have_text(["memref.copy"] * 3)
    expect(opened).to_have_text("2 func.func8 passes, 2 changed, 1 not exact")
    expect(current).to_be_in_viewport()
    assert stepper.locator(".ir-passes button").count() < 60

    keyboard.press("Escape")
    keyboard.press("[")
    expect(opened).to_have_count(0)
    expect(current).to_contain_text("8 passes")
    keyboard.press("]")
    expect(current).to_contain_text("pass-105")
    opened.click()
    expect(opened).to_have_count(0)
    keyboard.press("ArrowDown")  # the keys outlive the row that had the focus
    expect(current).to_contain_text("pass-106no change ≈")
    expect(stepper.locator(".ir-doubts")).to_have_text(
        "≈ Not exact. @f0 is a guess. Add --some-flag."
    )
    keyboard.press("]")
    expect(stepper.locator(".ir-toggle[aria-expanded=true]")).to_contain_text("4 passes")
    keyboard.press("f")
    expect(stepper.locator(".ir-branch[aria-expanded=false]")).to_have_count(0)
    keyboard.press("f")
    expect(opened).to_have_count(1)

    keyboard.press("n")
    expect_at(stepper, 201)
    expect(stepper.locator(".ir-doubts")).to_be_hidden()
    keyboard.press("N")
    expect_at(stepper, 105)
    stepper.get_by_title("Close this list").click()
    expect(found).to_have_count(0)
    expect(stepper.locator(".ir-search")).to_have_value("")


def test_the_chart_and_its_rankings(stepper):
    chart = stepper.locator(".ir-skyline")
    box = chart.bounding_box()
    beside_the_slowest = {"x": box["width"] * 77.5 / 250 + 1, "y": box["height"] - 3}
    chart.hover(position=beside_the_slowest)
    expect(stepper.locator(".ir-pointed")).to_have_text("pass 78 · 2.0 s · pass-77")
    chart.click(position=beside_the_slowest)
    expect_at(stepper, 77)
    stepper.page.keyboard.press("t")
    stepper.locator(".ir-result", has_text="1.0 s").click()
    expect_at(stepper, 33)
    stepper.get_by_text("Grew most").click()
    expect(stepper.locator(".ir-result").first).to_have_text("106+3 opspass-105")
    stepper.page.keyboard.press("n")
    expect_at(stepper, 105)
    stepper.page.keyboard.press("m")
    expect(stepper.locator(".ir-found-passes")).to_be_hidden()


def test_choosing_a_compilation(stepper):
    expect(stepper.locator(".ir-compilations")).to_contain_text("holds 2 compilations")
    for number, symbol, passes in ("1", "@g0", 20), ("0", "@f0", 250):
        stepper.get_by_label("Compilation").select_option(number)
        expect(stepper.locator(".ir-counter")).to_have_text(f"pass 1 of {passes}")
        expect(stepper.locator(".ir-sides")).to_contain_text(symbol)


def test_a_view_that_is_drawn_late_catches_up(lab):
    lab.command("notebook:insert-cell-below")
    code = "s = irkit_widgets.stepper.Stepper(load())\nwhile s._work_ahead(): pass\ns"
    lab.command("notebook:replace-selection", text=f"import irkit_widgets.stepper\n{code}")
    lab.command("notebook:run-cell")
    late = lab.page.locator(".ir-stepper").nth(1)
    late.press("m")
    expect(late.locator(".ir-said")).to_have_text("Passes that added most ops")
    expect(late.locator(".ir-result").first).to_contain_text("pass-105")

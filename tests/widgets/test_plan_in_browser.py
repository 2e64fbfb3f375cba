"""The plan view in real JupyterLab."""

import pytest
from playwright.sync_api import expect

import support
from jupyter_lab import running_lab
from support import TESTS

expect.set_options(timeout=30_000)

HOSTILE = "<img src=x onerror=console.error(1)>"
CELLS = [
    (TESTS / "shop.py").read_text(),
    "import irkit\nplan = irkit.substrait.from_sql(REVENUE, TABLES, optimize=False)",
    "view = irkit.substrait.view(plan, TABLES)\nview",
    f"""irkit.substrait.from_sql('''select '{HOSTILE}' as "{HOSTILE}" from orders''', TABLES)""",
    "irkit.diff(plan, irkit.substrait.from_sql(REVENUE.replace('>=', '<'), TABLES, optimize=False))",
]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as lab:
        lab.write("plan.ipynb", *CELLS)
        page = lab.open("plan.ipynb")
        lab.run_all()
        yield page
        assert lab.errors == []


@pytest.fixture
def view(page):
    view = page.locator(".ir-plan").first
    view.press("Escape")
    expect(view.locator(".ir-details")).to_be_hidden()
    return view


def test_an_operator_shows_its_details(view):
    expect(view.locator(".ir-edge").last).to_have_text("↑ 1,200 rows")
    view.get_by_text("Aggregate").click()
    details = view.locator(".ir-details")
    for tab, text in [
        ("Rows", "NZ"),
        ("Schema", "from orders.price, orders.discount"),
        ("IR", "groupings {"),
        ("Protobuf", '"aggregate": {'),
    ]:
        details.get_by_role("button", name=tab, exact=True).click()
        expect(details).to_contain_text(text)


def test_a_column_lights_up_its_lineage(view):
    view.locator(".ir-column", has_text="revenue").first.click()
    expect(view.locator("[data-role=table] .ir-lit")).to_have_text(["price", "discount"])
    expect(view.locator("[data-role=table].ir-carries")).to_contain_text("orders")


def test_keys(view):
    for key in "ArrowDown", "ArrowDown", "ArrowRight", "3":
        view.press(key)
    expect(view.locator("[aria-selected=true] .ir-kind")).to_have_text("Sort")
    expect(view.locator(".ir-status")).to_have_text("country from customers.country")
    expect(view.locator("[aria-pressed=true]")).to_have_text("IR")


def test_the_sql_tab_follows_the_selected_operator(view):
    view.get_by_text("Aggregate").click()
    view.get_by_role("button", name="SQL", exact=True).click()
    step = view.locator(".ir-details [data-kind~=step]")
    expect(step.first).to_contain_text("aggregate_1 AS (")
    expect(step.filter(has_text="GROUP BY country")).to_be_in_viewport()
    for key in "1", "End", "5":
        view.press(key)
    expect(step).to_contain_text(["scan_2 AS (", "FROM orders"])


def test_a_function_is_described_under_the_pointer(view):
    card = view.get_by_role("tooltip")
    view.locator(".ir-tree [data-call]", has_text="sum").hover()
    expect(card).to_contain_text("sum(x: fp64) -> fp64?")
    expect(card).to_contain_text("Sum a set of values.")
    view.locator(".ir-tree [data-call]", has_text="*").hover()
    expect(card).to_contain_text("multiply(x: fp64, y: fp64)")
    view.locator(".ir-top").hover()
    expect(card).to_be_hidden()


def test_names_stay_text(page):
    view = page.locator(".ir-plan").nth(1)
    view.press("ArrowDown")
    expect(view.locator(".ir-details")).to_contain_text(HOSTILE)
    expect(view.locator(".ir-tree")).to_contain_text(HOSTILE)
    view.press("4")
    expect(view.locator(".ir-details")).to_contain_text(f"'{HOSTILE}'")
    expect(view.locator("img")).to_have_count(0)


def test_a_diff_marks_the_words_that_changed(page):
    expect(page.locator(".ir-plan-diff .ir-changed")).to_have_text([">=", "<"])


def test_a_narrow_pane_needs_no_scrolling_sideways(page, view):
    page.set_viewport_size({"width": 520, "height": 900})
    expect(page.locator(".ir-plan-diff .ir-a[data-change=same]").first).to_be_hidden()
    assert view.locator(".ir-tree").evaluate("tree => tree.scrollWidth <= tree.clientWidth")
    page.set_viewport_size({"width": 1280, "height": 1000})

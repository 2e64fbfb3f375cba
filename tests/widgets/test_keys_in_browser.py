"""The keys, the focus and the clipboard of every view, in real JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

import irkit
import support
import watched
from editing import restart
from jupyter_lab import IS_IDLE, KERNEL, running_lab
from support import TESTS

expect.set_options(timeout=30_000)

BRANCH = """func.func @first(%c: i1, %a: i32) -> i32 {
  %r = scf.if %c -> i32 {
    %zero = arith.subi %a, %a : i32
    scf.yield %zero : i32
  } else {
    scf.yield %a : i32
  }
  return %r : i32
}
func.func @second() {
  return
}"""
WIDE = f'func.func @wide() attributes {{note = "{"x" * 900}"}} {{\n  return\n}}\n'
LONG = WIDE + "".join(f"func.func @f{n}() {{\n  return\n}}\n" for n in range(100))
LINES = str(irkit.parse(LONG)).splitlines()
SHADER = 'spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {\nspirv.func @f() "None" { spirv.Return } }'
SETUP = f"""
import sys; sys.path.insert(0, {str(TESTS)!r})
import irkit, pyarrow, watched
from irkit.dialects import arith
module = irkit.parse({BRANCH!r})
tables = {{"t": pyarrow.table({{f"column_{{n}}": [n] for n in range(40)}})}}

@irkit.rewrite.simplify.add
def add_for_multiply(op: arith.MulI, rewriter):
    return arith.AddI(op.lhs, op.rhs)
"""
VIEWS = {
    "listing": "module",
    "graph": "irkit.graph(module)",
    "stepper": "irkit.trace(module, 'canonicalize')",
    "blame": "irkit.blame(watched.PRODUCT, 'canonicalize', args=watched.factors())",
    "watch": "irkit.watch(watched.TEXT, 'main', *watched.arguments(4))",
    "comparison": "irkit.diff(*[irkit.trace(module, f'cse,cse,cse,cse,{last}') for last in ('cse', 'canonicalize')])",
    "plan": "irkit.substrait.view(irkit.substrait.from_sql('select * from t', tables), tables)",
    "binary": f"irkit.disassemble({SHADER!r})",
    "report": "irkit.why_not(next(op for op in module.walk() if op.name == 'arith.subi'))",
}
CELLS = {
    "setup": SETUP,
    **VIEWS,
    "long": f"irkit.parse({LONG!r})",
    "huge": "from irkit_widgets.listing import ListingView\n"
    "ListingView.of_source(irkit.ir.Source(''.join(f'// {n}\\n' for n in range(100_000))), [])",
    "last": "",
}
NOTEBOOK = "jupyterapp.shell.currentWidget.content"


def open_notebook(lab, name):
    page = lab.open(name)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    lab.run_all()
    page.evaluate("""() => {
        window.board = navigator.clipboard;
        jupyterapp.commands.commandExecuted.connect((_, {id}) => window.ran?.push(id));
    }""")
    return page


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as lab:
        lab.write("keys.ipynb", *CELLS.values())
        open_notebook(lab, "keys.ipynb")
        yield lab


@pytest.fixture
def page(notebook):
    notebook.page.evaluate("window.ran = [], board.writeText('')")
    yield notebook.page
    errors, notebook.errors[:] = notebook.errors[:], []
    assert errors == []


def cell(page, name):
    return page.locator(".jp-CodeCell").nth(list(CELLS).index(name))


def view_of(page, name):
    view = cell(page, name).locator(".irkit").last
    view.evaluate("view => view.scrollIntoView({block: 'center'})")
    return view


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def row(view, index):
    return view.locator(f".ir-row[data-index='{index}']").first


def point(part, x=120):
    box = part.bounding_box()
    return box["x"] + x, box["y"] + 10


def copied(page, action=None):
    page.evaluate("board.writeText('')")
    action() if action else press(page, "Control+c")
    while not (text := page.evaluate("board.readText()")):
        expect(page.locator(".ir-notice", has_text="Copied").first).to_be_visible()
    return text


def copy_button(view):
    return view.get_by_role("button", name="Copy").click


def expect_to_run(page, name):
    prompt = cell(page, name).locator(".jp-InputPrompt")
    before = prompt.text_content()
    press(page, "Shift+Enter")
    expect(prompt).to_have_text(re.compile(rf"(?!{re.escape(before)})\[\d+\]:"))
    page.wait_for_function(IS_IDLE)
    assert page.evaluate(f"{NOTEBOOK}.activeCellIndex") == list(CELLS).index(name) + 1


@pytest.mark.parametrize("name", VIEWS)
def test_the_keys_of_every_view(notebook, page, name):
    view, file = view_of(page, name), notebook.folder / "keys.ipynb"
    view.click(position={"x": 3, "y": 3})
    press(page, *"ddxzavo", "Shift+M", "Control+Backspace", "Control+z", "Control+Shift+ArrowUp")
    written = file.stat().st_mtime_ns
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "contents" in response.url
    ):
        press(page, "Control+s")
    assert file.stat().st_mtime_ns > written
    assert page.evaluate("ran") == ["docmanager:save"]
    assert page.locator(".jp-CodeCell").count() == len(CELLS)
    expect(view).not_to_have_attribute("aria-busy", "true")
    press(page, "Escape")
    expect(cell(page, name)).to_be_focused()
    view.click(position={"x": 3, "y": 3})
    expect_to_run(page, name)


@pytest.mark.parametrize("field", [".ir-search", ".ir-pipeline-text"])
def test_the_keys_of_a_field(page, field):
    view = view_of(page, "stepper")
    view.locator(field).fill("canon")
    if "pipeline" in field:
        expect(view.locator(".ir-completion")).to_have_count(1)
        press(page, "Escape")
        expect(view.locator(".ir-completion")).to_have_count(0)
    press(page, "Control+s")
    page.wait_for_function("ran.includes('docmanager:save')")
    expect(view.locator(field)).to_be_focused()
    press(page, "Escape")
    expect(view).to_be_focused()
    press(page, "Escape")
    expect(cell(page, "stepper")).to_be_focused()
    view.locator(field).fill("cse")
    expect_to_run(page, "stepper")


def test_the_focus_stays_when_a_button_hides(page):
    stepper = view_of(page, "stepper")
    stepper.get_by_label("Pipeline", exact=True).fill("cse")
    press(page, "Enter")
    (back := stepper.get_by_text("↩")).click()
    expect(back).to_be_hidden()
    expect(stepper).to_be_focused()
    graph = view_of(page, "graph")
    graph.locator(".ir-viewport").focus()
    press(page, "j", "j", "]")
    graph.get_by_text("Show all").click()
    expect(graph.locator(".ir-viewport")).to_be_focused()


@pytest.mark.parametrize("change", ["disabled = true", "remove()", "style.display = 'none'"])
def test_the_focus_stays_whatever_becomes_of_a_control(page, change):
    view = view_of(page, "listing")
    view.evaluate("view => view.append(window.control = document.createElement('button'))")
    page.evaluate(f"control.focus(), control.{change}")
    expect(view.get_by_label("MLIR listing")).to_be_focused()
    page.evaluate("control.remove()")


def test_quick_presses_all_count(page):
    view = view_of(page, "comparison")
    view.locator("[data-kind=item]").first.click()
    expect(view.locator("[aria-current=true]")).to_have_attribute("data-index", "0")
    page.evaluate(f"void {KERNEL}.requestExecute({{code: 'import time; time.sleep(0.3)'}})")
    press(page, *["ArrowDown"] * 4, "ArrowUp")
    expect(view).to_have_attribute("aria-busy", "false")
    expect(view.locator("[aria-current=true]")).to_have_attribute("data-index", "3")


def test_a_key_acts_on_what_the_keys_before_it_led_to(page):
    view = view_of(page, "listing")
    view.get_by_label("MLIR listing").focus()
    page.evaluate(f"void {KERNEL}.requestExecute({{code: 'import time; time.sleep(0.3)'}})")
    press(page, "Home", *["ArrowDown"] * 4, "ArrowRight", "ArrowRight", "Enter")
    expect(view).to_have_attribute("aria-busy", "false")
    expect(view.locator(".ir-cursor")).to_contain_text("arith.subi")
    view = view_of(page, "stepper")
    view.focus()
    page.evaluate(f"void {KERNEL}.requestExecute({{code: 'import time; time.sleep(0.3)'}})")
    press(page, "Home", "ArrowRight", "j")
    expect(view.locator(".ir-lineage")).to_be_visible()
    press(page, "Escape", "Home")
    expect(view.locator(".ir-lineage")).to_be_hidden()


def test_down_and_search_reach_every_line(page):
    view = view_of(page, "listing")
    view.get_by_label("MLIR listing").focus()
    press(page, "Home", *["ArrowDown"] * 10)
    expect(view.locator(".ir-cursor")).to_contain_text("@second")
    press(page, "/", *"else")
    expect(view.locator(".ir-matches")).to_have_text("1 of 1 line")
    expect(view.locator(".ir-cursor")).to_contain_text("} else {")


def test_a_plans_column_scrolls_into_sight(page):
    view = view_of(page, "plan")
    view.focus()
    press(page, "End", "ArrowLeft")
    expect(view.locator("th .ir-chosen")).to_have_text("column_39")
    expect(view.locator("th .ir-chosen")).to_be_in_viewport(ratio=1)
    press(page, "3")
    expect(view.locator(".ir-pane .ir-chosen").last).to_be_in_viewport(ratio=1)
    assert '"column_39"] : rel<' in copied(page, copy_button(view))
    press(page, "Escape")
    expect(view.locator(".ir-details")).to_be_hidden()
    expect(view).to_be_focused()


def test_a_drag_scrolls_and_copies_every_line(page):
    view = view_of(page, "long")
    page.mouse.move(*point(row(view, 1)))
    page.mouse.down()
    box = view.bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + box["height"] + 100, steps=3)
    expect(row(view, len(LINES) - 1)).to_be_in_viewport()
    page.mouse.move(*point(row(view, 290)))
    page.mouse.up()
    assert copied(page).splitlines() == LINES[1:291]
    expect(view.locator(".ir-notice")).to_have_text("Copied 290 lines")


def test_words_in_one_line_and_a_shift_click_over_folds(page):
    view = view_of(page, "long")
    view.get_by_label("MLIR listing").focus()
    press(page, "Home", "f")
    expect(row(view, 3)).to_contain_text("@f0() { 1 line")
    box = row(view, 3).locator(".ir-op").bounding_box()
    page.mouse.move(box["x"] + 1, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 1, box["y"] + 5, steps=2)
    page.mouse.up()
    assert copied(page) == "func.func"
    page.mouse.click(*point(row(view, 1), 70))
    row(view, 5).click(position={"x": 300, "y": 10}, modifiers=["Shift"])
    assert copied(page).splitlines() == LINES[1:9]
    assert page.locator(".jp-mod-multiSelected").count() == 0
    press(page, "f")


def test_all_of_100_000_lines(page):
    row(view_of(page, "huge"), 2).click()
    press(page, "Control+a")
    assert copied(page) == "".join(f"// {n}\n" for n in range(100_000))


def test_what_each_view_copies(page):
    after = str(irkit.trace(BRANCH, "canonicalize").passes[0].module)
    view = view_of(page, "comparison")
    view.locator("[data-kind=item]").last.click()
    expect(view.locator("[data-kind~=removed]").first).to_be_visible()
    assert (
        re.sub(r"%\w+", "%", copied(page, copy_button(view))).strip()
        == re.sub(r"%\w+", "%", after).strip()
    )
    assert copied(page, copy_button(view_of(page, "watch"))) == f"{watched.TEXT}\n"
    assembly = irkit.disassemble(SHADER).disassembly
    assert copied(page, copy_button(view_of(page, "binary"))) == f"{assembly}\n"
    assert "applies" in copied(page, copy_button(view_of(page, "report")))
    view = view_of(page, "stepper")
    view.get_by_text("Split").click()
    expect(view.get_by_label("Before", exact=True)).to_be_visible()
    assert "arith.subi" not in copied(page, copy_button(view))
    view.get_by_label("Before", exact=True).get_by_text("arith.subi").click()
    press(page, "Control+a")
    assert "arith.subi" in copied(page)


def test_a_browser_with_no_clipboard_api_and_one_that_refuses(page):
    """A page that is served over plain http has no `navigator.clipboard`."""
    view = view_of(page, "watch")
    page.evaluate("void Object.defineProperty(navigator, 'clipboard', {configurable: true})")
    assert copied(page, copy_button(view)).startswith("func.func @twice")
    page.evaluate("void (document.execCommand = () => false)")
    copy_button(view)()
    expect(view.locator(".ir-alert")).to_contain_text("The browser refused to copy")
    page.evaluate("delete document.execCommand")
    assert copied(page, copy_button(view)).startswith("func.func @twice")
    expect(view.locator(".ir-alert")).to_be_empty()
    page.evaluate("delete navigator.clipboard")


def test_a_saved_page_copies_where_there_is_no_secure_context(notebook, page, tmp_path):
    text = BRANCH.replace("-> i32 {", f'-> i32 attributes {{note = "{"x" * 900}"}} {{', 1)
    irkit.trace(text, "canonicalize").save_html(file := tmp_path / "trace.html")
    with notebook.browser.new_page(offline=True) as saved:
        saved.set_content(file.read_text())
        assert saved.evaluate("navigator.clipboard") is None
        expect(saved.locator("[data-kind~=removed]").first).to_be_visible()
        copy_button(saved)()
        expect(saved.locator(".ir-notice")).to_contain_text("Copied")
    page.bring_to_front()
    pasted = page.evaluate("board.readText()")
    assert "x" * 900 in pasted and "arith.select" in pasted and "scf.if" not in pasted


def test_the_notebook_scrolls_to_a_cursor_below_the_window(page):
    view = view_of(page, "watch")
    view.get_by_label("MLIR listing").focus()
    view.locator(".ir-bar").first.evaluate("bar => bar.scrollIntoView({block: 'end'})")
    expect(row(view, 20)).not_to_be_in_viewport()
    press(page, "End")
    expect(view.locator(".ir-cursor")).to_be_in_viewport()


def test_a_saved_stepper_takes_over_the_keys_at_a_restart(notebook, page):
    view_of(page, "stepper").click(position={"x": 3, "y": 3})
    restart(notebook)
    view = cell(page, "stepper").locator("[data-irkit=saved] .ir-stepper")
    expect(view).to_be_focused()
    press(page, *"ddx", "Control+s")
    page.wait_for_function("ran.includes('docmanager:save')")
    assert page.locator(".jp-CodeCell").count() == len(CELLS)
    assert "arith.select" in copied(page, copy_button(view))
    press(page, "Escape")
    expect(cell(page, "stepper")).to_be_focused()


def test_after_a_restart_without_the_extension(notebook):
    notebook.extension = False
    notebook.write("plain.ipynb", SETUP, VIEWS["listing"], "")
    page = open_notebook(notebook, "plain.ipynb")
    expect(row(view_of(page, "listing"), 3)).to_be_visible()
    restart(notebook)
    view = view_of(page, "listing")
    page.mouse.click(*point(row(view, 1), 600))
    row(view, 3).click(position={"x": 600, "y": 10}, modifiers=["Shift"])
    lines = str(irkit.parse(BRANCH)).splitlines()
    assert copied(page).splitlines() == lines[1:4]
    press(page, "ArrowDown", "d", "d", "Escape")
    expect(cell(page, "listing")).to_be_focused()
    expect(view.locator(".ir-alert")).to_contain_text("kernel is gone")
    cell(page, "setup").focus()
    notebook.command("notebook:run-cell")
    notebook.command("notebook:run-cell")  # or the listing would have the number that it had
    view.click(position={"x": 3, "y": 3})
    expect_to_run(page, "listing")
    row(view_of(page, "listing"), 1).click(position={"x": 600, "y": 10})
    press(page, "Control+a")
    assert copied(page).splitlines() == lines

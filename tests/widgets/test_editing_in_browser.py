"""MLIR in cells, files and `irkit.edit`, in real JupyterLab with the extension."""

import json
import urllib.error
import urllib.request
from functools import reduce

import pytest
from playwright.sync_api import expect

import support
from editing import SUM, cell, drafts_on_disk, expect_card, expect_text, restart, run
from jupyter_lab import IS_IDLE, running_lab

expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=window.hit=1>"
DIALECT = """from irkit.define import Pure, Value, returns, AnyType
class Answer(Pure, name="deep.answer"):
    "What the computer said."
    result: Value = returns(AnyType)
    syntax = "attr-dict `:` type($result)"
"""
CELLS = [
    "import irkit\n%load_ext irkit",
    "",
    DIALECT,
    "%%mlir\n%a = deep.answer 42\n",
    f"editor = irkit.edit({SUM!r}, 'canonicalize')\neditor",
    "print(editor.text, editor.pipeline)",
    "irkit.edit('arith.adi\\n// above\\n' * 40)",
]
SETUP, EMPTY, DEFINITION, OWN, EDITOR, PRINT, MANY = range(len(CELLS))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as lab:
        lab.write("editing.ipynb", *CELLS)
        lab.open("editing.ipynb")
        yield lab


@pytest.fixture
def lab(server):
    yield server
    assert server.errors == []
    assert server.page.evaluate("window.hit") is None


def test_a_cell_is_mlir_from_its_magic_on_before_anything_has_run(lab):
    code, keys = cell(lab, EMPTY).locator(".cm-content"), lab.page.keyboard
    tip, offered = lab.page.locator(".ir-tip"), lab.page.locator(".ir-suggestion")
    code.click()
    keys.type(
        "%%mlir\n// 🙂\nfunc.func @f(%first: i32) {\n%b = arith.addi %first, %oops : i32\nreturn\n}"
    )
    expect(code.locator(".ir-under-error")).to_have_text("%oops")
    expect(code.locator(".ir-op")).to_have_text(["func.func", "arith.addi", "return"])
    expect(code.locator(".cm-line").nth(4)).to_have_js_property("textContent", "  return")
    expect_card(code.locator(".ir-under-error"), "undeclared SSA value")
    expect_card(code.get_by_text("arith.addi"), "arith.addi %")
    lab.page.mouse.move(0, 0)

    keys.press("F8")
    expect(tip).to_contain_text("undeclared SSA value")
    keys.type("%f")
    expect(offered).to_have_text(["%first"])
    keys.press("Tab")
    expect(code.locator(".ir-under-error")).to_have_count(0)
    expect_card(code.get_by_text("%first").last, "%first : i32")
    expect(code.locator(".ir-lit")).to_have_count(3)

    keys.press("Control+Home")
    keys.type("#")
    expect(code.locator(".ir-op")).to_have_count(0)
    assert lab.page.locator(".jp-OutputArea-output").count() == 0


def test_a_cell_knows_the_dialects_of_its_kernel(lab):
    code, keys = cell(lab, OWN).locator(".cm-content"), lab.page.keyboard
    expect(code.locator(".ir-under-error")).to_have_count(0)
    run(lab, SETUP, DEFINITION)
    expect(code.locator(".ir-under-error")).to_have_count(1)
    code.click()
    keys.press("Control+End")
    keys.type("%b = dee")
    lab.page.locator(".ir-suggestion", has_text="deep.").click()
    expect(lab.page.locator(".ir-suggestion")).to_have_text(["deep.answer"])
    keys.press("Escape")
    expect(lab.page.locator(".ir-suggestion")).to_have_count(0)
    keys.press("Control+Space")
    expect(code).to_contain_text("%b = deep.answer")
    keys.type(" : i1")
    keys.press("Tab")
    expect(lab.page.locator(".ir-suggestion")).to_have_text(["i1", "i16"])
    keys.press("ArrowDown")
    keys.press("Enter")
    expect(code).to_contain_text("%b = deep.answer : i16")
    expect_card(code.get_by_text("deep.answer").first, "What the computer said.")


def test_the_editor_has_messages_under_their_lines(lab):
    run(lab, SETUP, MANY)
    view, keys = cell(lab, MANY).locator(".ir-editor"), lab.page.keyboard
    view.locator("[data-kind='message error'] .ir-text").nth(1).click()
    keys.type("// was wrong")
    expect(view).to_contain_text("39 errors")
    expect(view.locator(".cm-line").nth(2)).to_have_text("// was wrong")
    for _ in range(30):
        keys.press("F8")
    keys.type("// far down")
    expect(view.get_by_text("// far down")).to_be_in_viewport()
    expect(view).to_contain_text("38 errors")


def test_the_editors_keys(lab):
    run(lab, SETUP, EDITOR)
    view, keys = cell(lab, EDITOR).locator(".ir-editor"), lab.page.keyboard
    code, result = view.get_by_label("MLIR text"), view.locator(".ir-output")
    expect(result).to_contain_text("arith.constant 0")
    code.click()
    keys.press("Control+a")
    keys.type("x")
    expect(result).to_contain_text("waiting for valid text")
    for key, text in (
        ("Control+z", SUM),
        ("Control+Shift+Z", "x"),
        ("Control+z", SUM),
        ("Control+z", SUM),
    ):
        keys.press(key)
        expect_text(view, text)
    keys.press("Control+Home")
    keys.press("Tab")
    expect_text(view, f"  {SUM}")
    keys.press("Shift+Tab")
    keys.press("End")
    keys.type(f"\n%c = arith.muli %a, %a : i32 // {MARKUP}")
    expect(result).to_contain_text("5 → 4 ops")
    expect_card(view.locator(".cm-line").get_by_text("%c"), "%c : i32")
    keys.press("Escape")
    expect(cell(lab, EDITOR)).to_be_focused()

    view.get_by_label("Pipeline", exact=True).fill("convert-func-to-ll")
    expect(view.locator(".ir-completion")).to_have_text(["convert-func-to-llvm"])
    keys.press("Tab")
    keys.press("Enter")
    expect(result).to_contain_text("llvm.func")
    view.get_by_role("button", name="Go back to what").click()
    expect(result).to_contain_text("arith.constant 0")
    expect_text(view, SUM)


def test_typed_text_outlasts_a_run_a_restart_and_a_reload(lab):
    run(lab, SETUP, EDITOR)
    view, keys = cell(lab, EDITOR).locator(".ir-editor"), lab.page.keyboard
    view.get_by_label("Pipeline", exact=True).fill("cse")
    view.get_by_label("MLIR text").click()
    keys.press("Control+End")
    keys.type(" // one")
    keys.press("Shift+Enter")
    expect(cell(lab, PRINT)).to_be_focused()
    keys.press("Shift+Enter")
    expect(cell(lab, PRINT)).to_contain_text("} // one cse")

    view.get_by_label("MLIR text").click()
    keys.press("Control+End")
    keys.type("?")
    restart(lab)
    expect(view).to_contain_text("No kernel")
    expect(view).not_to_contain_text("✓")
    keys.press("Control+z")
    keys.type(" two")
    keys.press("Control+s")
    saved = drafts_on_disk(lab, "editing.ipynb", EDITOR, "two")
    assert saved == {"text": f"{SUM} // one two", "pipeline": "cse"}

    lab.open("editing.ipynb")
    view = cell(lab, EDITOR).locator(".ir-editor")
    view.scroll_into_view_if_needed()
    expect(view).to_contain_text("} // one two")
    expect(view).to_contain_text("No kernel")
    expect(view.get_by_label("Pipeline", exact=True)).to_have_value("cse")
    expect(view.locator(".ir-stale")).to_contain_text("output from before")
    run(lab, SETUP, EDITOR, PRINT)
    expect(cell(lab, PRINT)).to_contain_text("} // one two cse")
    expect(view).to_contain_text("✓ valid")
    expect_text(cell(lab, EDITOR).locator(".jp-InputArea"), CELLS[EDITOR])


def test_changed_code_wins_and_typed_text_is_offered_back(lab):
    run(lab, SETUP, EDITOR)
    view, keys = cell(lab, EDITOR).locator(".ir-editor"), lab.page.keyboard
    view.get_by_label("MLIR text").click()
    keys.press("Control+End")
    keys.type(" // mine")
    cell(lab, EDITOR).locator(".jp-InputArea .cm-content").fill(
        "editor = irkit.edit('// new')\neditor"
    )
    keys.press("Control+Enter")
    expect(view.locator(".cm-line")).to_have_text(["// new"])
    view.get_by_role("button", name="Restore").click()
    expect(view).to_contain_text("// mine")
    expect(view.locator(".ir-offer")).to_be_hidden()
    cell(lab, PRINT).locator(".cm-content").fill("editor.text += ' and more'")
    keys.press("Control+Enter")
    expect(view).to_contain_text("// mine and more")
    lab.page.wait_for_function(IS_IDLE)


def editors(lab, index, *texts):
    """Those of a cell, once they show these texts."""
    views = cell(lab, index).locator(".ir-editor")
    expect(views.locator(".cm-content")).to_have_text(list(texts))
    return views


def append(view, text):
    view.get_by_label("MLIR text").click()
    view.page.keyboard.press("Control+End")
    view.page.keyboard.type(text)


def rewrite(lab, index, code):
    cell(lab, index).locator(".jp-InputArea .cm-content").fill(code)
    run(lab, index)


def test_a_cell_sees_all_that_was_typed_while_the_kernel_was_busy(lab):
    cells = [
        "import irkit, os, time\ne = irkit.edit('// ', 'cse')\ne",
        "while not os.path.exists('free'): time.sleep(0.05)",
        "print(e.text, e.pipeline, e.result is not None)\ne.text += ' and Python'",
    ]
    lab.write("busy.ipynb", *cells)
    keys = lab.switch_to("busy.ipynb").keyboard
    run(lab, 0)
    view = editors(lab, 0, "// ")
    cell(lab, 1).locator(".cm-content").press("Control+Enter")
    expect(cell(lab, 1).locator(".jp-InputPrompt")).to_have_text("[*]:")
    for letter, pipeline in ("a", "canonicalize"), ("b", "inline"), ("c", "symbol-dce"):
        append(view, letter)
        view.get_by_label("Pipeline", exact=True).fill(pipeline)
        keys.press("Enter")
    append(view, "d")
    cell(lab, 2).locator(".cm-content").click()
    keys.press("Control+Enter")
    expect(cell(lab, 2).locator(".jp-InputPrompt")).to_have_text("[*]:")
    (lab.folder / "free").touch()
    expect(cell(lab, 2).locator(".jp-OutputArea")).to_have_text("// abcd symbol-dce True")
    editors(lab, 0, "// abcd and Python")

    rewrite(lab, 1, "e.observe(lambda _: setattr(e, 'text', e.text.upper()), 'text')")
    append(view, "s")
    editors(lab, 0, "// ABCD AND PYTHONS")


def test_typed_text_follows_its_editor_through_the_notebook(lab):
    a, b, c = (f"display(irkit.edit('// {name}', 'cse'))" for name in "abc")
    lab.write("moving.ipynb", f"{a}\n{b}", c, "import irkit\ne = irkit.edit('// e')", "e")
    keys, offers = lab.switch_to("moving.ipynb").keyboard, lab.page.locator(".ir-offer:visible")
    run(lab, 2, 3, 0, 1)
    append(editors(lab, 0, "// a", "// b").first, "1")
    append(editors(lab, 0, "// a1", "// b").last, "2")

    rewrite(lab, 0, f"{b}\n{a}")
    editors(lab, 0, "// b2", "// a1")
    expect(offers).to_have_count(0)
    rewrite(lab, 0, b)
    expect(offers).to_contain_text("// a1")
    offers.get_by_text("Restore").click()
    editors(lab, 0, "// a1")
    expect(offers).to_contain_text("// b2")
    offers.get_by_text("Restore").click()
    offers.get_by_text("Discard").click()
    expect(offers).to_have_count(0)

    # The cell that made an editor moves, and so gets a new model.
    cell(lab, 2).locator(".jp-InputPrompt").click()
    keys.press("Control+Shift+ArrowUp")
    expect(cell(lab, 1)).to_contain_text("e = irkit.edit")
    append(editors(lab, 3, "// e"), "3")
    run(lab, 1, 3)
    editors(lab, 3, "// e3")

    append(editors(lab, 2, "// c"), "4")
    for key in "Escape", "c", "v":
        keys.press(key)
    expect(lab.page.locator(".jp-Cell")).to_have_count(5)
    append(editors(lab, 3, "// c4"), " in the copy")
    run(lab, 2, 3)
    editors(lab, 2, "// c4")
    editors(lab, 3, "// c4 in the copy")

    cell(lab, 1).locator(".jp-InputPrompt").click()
    keys.press("Control+Backspace")  # merges it with the cell above
    expect(lab.page.locator(".jp-Cell")).to_have_count(4)
    run(lab, 0, 3)
    editors(lab, 0, "// b2")
    editors(lab, 3, "// e3")
    cell(lab, 0).locator(".jp-InputArea .cm-line").first.click()
    keys.press("End")
    keys.press("Control+Shift+Minus")
    expect(lab.page.locator(".jp-Cell")).to_have_count(5)
    run(lab, 0, 1, 4)
    editors(lab, 0, "// b2")

    # Text that was typed after the last save is in the kernel, and is kept from there.
    with lab.page.expect_response(lambda reply: reply.request.method == "PUT"):
        keys.press("Control+s")
    drafts_on_disk(lab, "moving.ipynb", 0, "// e3")
    append(editors(lab, 4, "// e3"), " unsaved\nfunc.func private @f()")
    keys.press("Escape")
    rewrite(lab, 2, "print(e.text)")
    expect(cell(lab, 2)).to_contain_text("@f()")
    lab.open("moving.ipynb")
    expect(cell(lab, 4).locator(".cm-line").last).to_have_text("func.func private @f()")
    lab.page.keyboard.press("Control+s")
    assert "unsaved" in drafts_on_disk(lab, "moving.ipynb", 1, "unsaved")["text"]


def test_a_file_needs_no_kernel(lab):
    (file := lab.folder / "sum.MLIR").write_text(SUM.replace("subi", "sub"))
    page = lab.switch_to(file.name)
    view, keys = page.locator(".jp-FileEditor"), page.keyboard
    expect(view.locator(".ir-under-error")).to_have_text("arith.sub")
    expect(view.locator(".ir-type").first).to_have_text("i32")
    view.locator(".cm-content").click()
    keys.press("F8")
    keys.type("arith.mul")
    expect(page.locator(".ir-suggestion").first).to_have_text("arith.mulf")
    keys.press("ArrowDown")
    keys.press("Enter")
    expect(view.locator(".ir-status")).to_have_text("✓ valid")
    expect_card(view.get_by_text("%b").last, "result of arith.muli")
    assert not page.evaluate(
        "[...jupyterapp.serviceManager.sessions.running()].some((s) => /MLIR/.test(s.path))"
    )


LOOP = """func.func @f(%n: i32, %last: index) {
  %one = arith.constant 1 : i32
  scf.for %i = %last to %last step %last {
    %x = arith.addi %n, %one : i32
    scf.yield
  }
  return
}"""
SLIPS = [
    ({"1 : i32": "1.0 : i32"}, ["1.0"]),
    ({"1 : i32": "1 : int", "return": "retrun"}, ["int", "retrun"]),
    ({"%n: i32": "%n i32", "addi": "adi"}, [" ", "arith.adi"]),
    ({"step": "stp", ", %one": ", %on"}, ["stp", "%on"]),
    ({"yield": "yeild"}, ["scf.yeild"]),
]


def test_each_slip_is_marked_where_it_is_and_hides_no_other(lab):
    (lab.folder / "slips.mlir").write_text("")
    code = lab.switch_to("slips.mlir").locator(".jp-FileEditor .cm-content")
    code.click()
    for slips, marked in SLIPS:
        text = reduce(lambda text, slip: text.replace(*slip), slips.items(), LOOP)
        lab.page.keyboard.press("Control+a")
        lab.page.keyboard.insert_text(text)
        expect(code.locator(".ir-under-error")).to_have_text(marked)


def ask_server(lab, text, **headers):
    question = json.dumps({"method": "check", "text": text, "arguments": []}).encode()
    request = urllib.request.Request(f"{lab.server['url']}irkit/language", question, headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return reply.read().decode()


def test_the_server_answers_only_its_user(lab):
    no_forgery = {"Cookie": "_xsrf=same", "X-XSRFToken": "same"}
    for headers in {}, no_forgery, {**no_forgery, "Authorization": "token wrong"}:
        with pytest.raises(urllib.error.HTTPError, match="403"):
            ask_server(lab, "", **headers)


def test_the_server_runs_and_reads_nothing_that_a_text_names(lab):
    ran, private = lab.folder / "ran", lab.folder / "private.txt"
    private.write_text("a private line")
    (lab.folder / "beside.py").write_text(f"open({str(ran)!r}, 'w')")
    text = f"""// RUN: touch {ran}
    "beside.op"() {{a = #beside.attribute}} : () -> !beside.type
    func.func @main() {{
      cf.br ^forever
    ^forever:
      cf.br ^forever
    }}
    """
    wrong = f'func.func @f() -> i1 {{ return loc("{private}":1:1) }}'
    token = {"Authorization": f"token {lab.server['token']}"}
    assert "error" not in ask_server(lab, text, **token)
    answer = ask_server(lab, text + wrong, **token)
    assert "1 error" in answer and "a private line" not in answer and not ran.exists()


def test_jupyterlab_starts_however_late_the_scripts_come(lab):
    page, held = lab.browser.new_page(), []
    page.route("**/irkit_widgets/lab/shared.js", lambda route: held.append(route))
    with page.expect_request("**/irkit_widgets/lab/shared.js"):
        page.goto(f"{lab.server['url']}lab/workspaces/late?token={lab.server['token']}")
    page.wait_for_load_state("load")
    page.unroute_all()  # which lets the request go on
    page.wait_for_function("window.irkitLab")
    page.close()

from itertools import count

import nbformat
import pytest

import irkit
from support import TESTS

SUM = "func.func @f(%a: i32) -> i32 {\n  %b = arith.subi %a, %a : i32\n  return %b : i32\n}"


def test_the_module_and_the_result_follow_the_text():
    editor, seen = irkit.edit(SUM, "canonicalize"), []
    editor.observe(lambda change: seen.append(change["new"]), "module")
    assert str(editor.module) == str(irkit.parse(SUM))
    assert "arith.constant 0" in str(editor.result)
    editor.text = SUM.replace("%a, %a", "%a, %z")
    assert seen == [None] and editor.result is None
    assert [(d.line, d.column) for d in editor.diagnostics] == [(2, 23)]
    assert "^^\n" in editor.fallbacks()["text/plain"]


def test_a_bad_pipeline_leaves_the_module():
    editor = irkit.edit(irkit.parse(SUM), "canonicalise")
    assert editor.module is not None and editor.result is None
    assert "did you mean" in editor.fallbacks()["text/plain"]
    editor.pipeline = None
    assert editor.diagnostics == []


def test_huge_text_is_refused():
    with pytest.raises(irkit.Error, match="holds 1,000,000 characters"):
        irkit.edit(" " * 1_000_001)


@pytest.fixture
def in_cell(monkeypatch):
    """Start a run of a cell with this under `irkit_drafts`."""
    runs = count()

    def start(stored):
        request = {"header": {"msg_id": f"run {next(runs)}"}, "metadata": {"irkit_drafts": stored}}
        monkeypatch.setattr("irkit_widgets.editor.drafts.current_request", lambda: request)

    return start


def test_a_run_starts_from_what_was_typed_over_the_same_text(in_cell):
    def run(drafts, *texts):
        in_cell({"version": 1, "drafts": drafts})
        return [irkit.edit(text, "cse") for text in texts]

    _, second = run([], SUM, SUM)
    drafts = [
        {"field": field, "over": second._origin["keys"][field], "typed": typed}
        for field, typed in (("text", "// typed"), ("pipeline", "canonicalize"))
    ]
    editors = run([*drafts, None, {"over": 1}], SUM, "// put between", SUM)
    assert [(e.text, e.pipeline) for e in editors[1:]] == [
        ("// put between", "cse"),
        ("// typed", "canonicalize"),
    ]
    assert editors[0].text == SUM
    assert [e.text for e in run(drafts, SUM, "// new")] == [SUM, "// new"]
    assert run("?", SUM)[0].text == SUM


def test_drafts_of_version_1_open_and_newer_ones_are_not_guessed_at(in_cell):
    [cell] = nbformat.read(TESTS / "widgets/notebooks/drafts-1.json", as_version=4).cells
    for version, wanted in (1, ("// given, and typed", "canonicalize")), (2, ("// given", "cse")):
        in_cell({**cell.metadata.irkit_drafts, "version": version})
        editor = irkit.edit("// given", "cse")
        assert (editor.text, editor.pipeline) == wanted


def test_what_python_sets_is_told_from_what_is_typed():
    editor = irkit.edit(SUM, "cse")
    editor.text, editor.pipeline = "// set", "canonicalize"
    assert editor._take("pipeline", "symbol-dce")
    saved = editor.saved()["editor"]
    assert (saved["setByCode"], saved["text"]) == (["text"], "// set")

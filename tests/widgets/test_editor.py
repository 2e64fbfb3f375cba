import pytest

import irkit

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


def test_a_run_starts_from_what_was_typed_over_the_same_text(monkeypatch):
    def run(name, drafts, *texts):
        request = {"header": {"msg_id": name}, "metadata": {"irkit_drafts": drafts}}
        monkeypatch.setattr("irkit_widgets.editor.drafts.current_request", lambda: request)
        return [irkit.edit(text, "cse") for text in texts]

    _, second = run("first", [], SUM, SUM)
    drafts = [
        {"field": field, "over": second._origin["keys"][field], "typed": typed}
        for field, typed in (("text", "// typed"), ("pipeline", "canonicalize"))
    ]
    editors = run("again", [*drafts, None, {"over": 1}], SUM, SUM)
    assert [(e.text, e.pipeline) for e in editors] == [(SUM, "cse"), ("// typed", "canonicalize")]
    assert [e.text for e in run("moved", drafts, "", SUM, SUM)] == ["", SUM, "// typed"]
    assert [e.text for e in run("changed", drafts, SUM, "// new")] == [SUM, "// new"]
    assert run("damaged", "?", SUM)[0].text == SUM

"""What editors are told about a text, and the ways that their questions travel."""

import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import irkit
import support
from irkit_widgets.base.rows import highlight
from irkit_widgets.lab.server import Worker
from irkit_widgets.language import Assistant, generate

LOOP = """#map = affine_map<(d0) -> (d0)>
func.func @other(%hidden: i32) {
  return
}
func.func @f(%n: index, %zero: f32) {
  %sum = scf.for %i = %n to %n step %n iter_args(%acc = %zero) -> f32 {
    %inner = arith.addf %acc, %acc {note = "{ %no"} : f32 // } %nor
    scf.yield %inner : f32
  }
  cf.br ^exit
^exit:
  return
}"""


def ask(method, text, *arguments):
    return Assistant().answer({"method": method, "text": text, "arguments": arguments})


def units(text):
    return len(text.encode("utf-16-le")) // 2


def between(text, start, end):
    return text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le")


def offered(after, typed):
    before, found, rest = LOOP.partition(after)
    start = before + found + typed
    return ask("complete", start + rest, len(start))["result"]["names"]


def test_values_are_offered_by_scope_and_the_nearest_first():
    assert offered("  }\n", "%new = arith.addf %") == ["%sum", "%zero", "%n"]
    assert offered("%nor\n", "scf.yield %")[:3] == ["%inner", "%acc", "%i"]


@pytest.mark.parametrize(
    ("typed", "wanted", "unwanted"),
    [
        ("ari", "arith.", "arith.addi"),
        ("%a, %b = arith.", "arith.addi", "scf.for"),
        ("cf.br ^", "^exit", "^"),
        ("call @o", "@other", "@o"),
        ("affine.apply #", "#map", "!llvm."),
        ("%p = llvm.mlir.zero : !llvm.", "!llvm.ptr", "#map"),
        ("%c = arith.constant 1 : i", "index", "index."),
        ("%t = tensor.empty() : tensor<4xf32>, ", "f32", "arith."),
    ],
)
def test_each_place_has_its_kind_of_name(typed, wanted, unwanted):
    names = offered("  }\n", typed)
    assert wanted in names and unwanted not in names


@pytest.mark.parametrize("typed", ["// ari", 'cf.assert %c, "use %', "arith.cmpi s"])
def test_prose_and_keywords_get_no_names(typed):
    assert offered("  }\n", typed) == []


def test_places_count_as_in_a_browser():
    text = '// 🙂🙂\n%a = arith.constant {s = "🙂"} 1 : i32\n%b = arith.addi %a, %oops : i32'
    [(start, end, style, _)] = ask("check", text)["result"]["squiggles"]
    assert (between(text, start, end), style) == ("%oops", "under-error")
    text = text.replace("%oops", "%a")
    found = ask("explain", text, units(text[: text.rindex("%a")]))["result"]
    assert [between(text, *place) for place in found["mentions"]] == ["%a"] * 3


@pytest.mark.parametrize(
    ("right", "wrong", "marked"),
    [
        ("%zero: f32", "%zero: float", "float"),
        ("step", "stp", "stp"),
        ("%inner : f32", "%inner :  half", "half"),
        ("%acc, %acc", "%acc %acc", " "),
    ],
)
def test_a_wrong_word_is_marked_and_so_is_the_gap_where_a_comma_is_missing(right, wrong, marked):
    text = LOOP.replace(right, wrong)
    [(start, end, *_)] = ask("check", text)["result"]["squiggles"]
    assert text[start:end] == marked


def test_text_that_does_not_parse_is_still_explained():
    text = LOOP.replace("cf.br", "cf.bra")
    for word, wanted in ("arith.addf", "rounded sum"), ("%acc,", "line 6"):
        assert wanted in str(ask("explain", text, text.index(word))["result"]["card"])


@given(st.data())
def test_any_place_in_any_slip_gets_an_answer_inside_the_text(data):
    start, end = sorted(data.draw(st.lists(st.integers(0, len(LOOP)), min_size=2, max_size=2)))
    text = LOOP[:start] + data.draw(st.text('🙂\t\n"{}%@ a.', max_size=4)) + LOOP[end:]
    verdict = ask("check", text)["result"]
    assert ("valid" in str(verdict["title"])) == (not irkit.diagnose(text))
    assert all(0 <= first <= last <= units(text) for first, last, *_ in verdict["squiggles"])
    assert all(0 <= line <= text.count("\n") for line, _ in verdict["messages"])
    before = text[: data.draw(st.integers(0, len(text)))]
    assert "result" in ask("explain", text, units(before))
    assert before.endswith(ask("complete", text, units(before))["result"]["word"])


def test_bad_questions_get_errors():
    assert "no method" in ask("title", "")["error"]
    assert "1,000,000 characters" in ask("check", " " * 1_000_001)["error"]
    assert "error" in Assistant().answer(None)


def test_the_browser_highlights_as_pygments_does(tmp_path):
    assert generate.FILE.read_text() == generate.script()
    files = sorted((support.TESTS / "ir_files").rglob("*.mlir"))
    lines = {line for file in files for line in file.read_text().splitlines()}
    lines = [*sorted(line for line in lines if len(line) < 400)[::5], '"' + "\\00" * 100 + '" a']
    for name in "rules.js", "tokens.js":
        (tmp_path / name).write_text(generate.FILE.with_name(name).read_text())
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "main.js").write_text(f"""import {{ tokenAt }} from "./tokens.js";
console.log(JSON.stringify({json.dumps(lines)}.map((line) => {{
  const styles = [];
  while (styles.length < line.length) {{
    const {{ length, style }} = tokenAt(line, styles.length);
    styles.push(...Array(length).fill(style));
  }}
  return styles.filter((_, at) => line[at] !== " ");
}})));""")
    printed = subprocess.check_output([support.tool("node"), tmp_path / "main.js"], timeout=60)
    expected = [[s for s, text in highlight(line) for c in text if c != " "] for line in lines]
    assert len(lines) > 100 and json.loads(printed) == expected


def test_the_servers_worker_is_replaced_after_a_fault(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "json.py").write_text("raise SystemExit('a file beside the text was run')")
    worker, question = Worker(seconds=0), {"method": "check", "text": LOOP, "arguments": []}
    try:
        assert b"took over 0 s" in worker.ask(question)
        worker.seconds = 60
        assert "valid" in str(json.loads(worker.ask(question))["result"]["title"])
    finally:
        worker.close()

import os

import pytest

import irkit
from irkit import ir
from irkit.present.braces import foldable, overview
from irkit.present.references import Printed
from irkit.present.source_map import SourceFolder
from irkit.present.written import Written
from irkit.support.errands import finish
from irkit.text.read.file import read_module
from irkit.text.write.printer import PrintOptions
from irkit_widgets.base.source_rows import underlines
from irkit_widgets.listing import ListingView

TEXT = """#twice = affine_map<(d0) -> (d0 * 2)>
func.func @f(%n: index, %c: i1) -> index {
  %pair:2 = "my.pair"() {note = "%n {"} : () -> (index, index)
  %w = scf.while (%a = %n) : (index) -> index {
    scf.condition(%c) %a : index
  } do {
  ^body(%a: index):
    %b = affine.apply #twice(%a)
    scf.yield %b : index
  }
  cf.br ^exit(%pair#1 : index)
^exit(%r: index):
  %s =
    arith.addi %r, %pair#0 : index
  return %s : index
}
func.func @g(%n: index, %c: i1) {
  %r = call @f(%n, %c) : (index, i1) -> index
  return
}"""


def forms():
    module = irkit.parse(TEXT)
    yield Written(module, ir.Source(TEXT), TEXT.split("\n"))
    for options in PrintOptions(), PrintOptions(generic=True), PrintOptions(debug_info=True):
        yield finish(Printed.printing(module, options))


def shown(view):
    rows = view._rows
    return ["".join(text for _, text in rows[i].spans) for i in range(len(rows))]


@pytest.mark.parametrize(
    "references", list(forms()), ids=["written", "custom", "generic", "locations"]
)
def test_a_value_is_mentioned_at_its_definition_and_at_each_use(references):
    everywhere = range(len(references.lines))
    names = [found for line in everywhere for found in references.on_line(line, "%")]
    values = {value for found in names for value in found.targets}
    assert len(values) == 13
    for found in names:
        if len(found.targets) == 1:
            (value,) = found.targets
            lines = [other.line for other in references.mentions(found, everywhere)]
            assert len(lines) == 1 + len(value.uses)
            assert lines[0] == references.line_of(value)


@pytest.mark.parametrize(
    ("line", "name", "home"),
    [
        (4, "%a", 3),
        (7, "%a", 6),
        (7, "#twice", 0),
        (10, "^exit", 11),
        (17, "@f", 1),
        (17, "%n", 16),
    ],
)
def test_where_a_name_is_defined(line, name, home):
    references = next(forms())
    found = references.at(line, references.lines[line].index(name))
    assert references.line_of(found.targets[0]) == home


def test_a_nested_op_may_use_what_is_not_in_its_listing():
    loop = next(op for op in irkit.parse(TEXT).walk() if op.name == "scf.while")
    view = irkit.listing(loop)
    card = view._explain(0, shown(view)[0].index("%arg0"))["card"]
    assert "defined outside" in card[1].spans[0][1]


def test_braces_in_strings_do_not_fold():
    lines = TEXT.split("\n")
    assert foldable(lines) == {1: 15, 3: 5, 5: 9, 16: 19}
    assert overview(foldable(lines), lines) == [1, 16]


def test_selecting_an_op_opens_the_folds_around_it_and_survives_a_change_of_form():
    module = irkit.parse(TEXT)
    view = irkit.listing(module)
    view._fold_all()
    assert len(shown(view)) == 7
    view.selected = next(op.id for op in module.walk() if op.name == "affine.apply")
    assert "affine.apply" in shown(view)[view._shown["cursor"]]
    view.generic = True
    assert '"affine.apply"(' in shown(view)[view._shown["cursor"]]
    assert not any("func.call" in line for line in shown(view))
    view.selected = -1
    assert view._shown["cursor"] is None


def test_a_range_is_underlined_on_all_its_lines():
    source = ir.Source("a tensor<4x\n   f32> b")
    marks = underlines(ir.Diagnostic("bad", source, 0, span=(2, 19)))
    assert [source.line(n)[start:end] for n, (start, end, _) in marks.items()] == [
        "tensor<4x",
        "f32>",
    ]


@pytest.mark.parametrize("text", ["", "// nothing", "}", "module {}"])
def test_a_listing_of_next_to_nothing(text):
    source = ir.Source(text)
    module, errors = read_module(source)
    view = ListingView.of_source(source, errors, module=module)
    view._click(0, 0)
    view._move(1, 0)
    view._fold(0)
    view.query = "x"
    assert shown(view)[0] == text


def test_nothing_outside_the_source_folder_is_read(tmp_path):
    folder, secret = tmp_path / "src", tmp_path / "src-private" / "secret.py"
    folder.mkdir()
    secret.parent.mkdir()
    secret.write_text("secret")
    (folder / "kernel.py").write_text("a\nb\n")
    (folder / "inner.py").symlink_to("kernel.py")
    (folder / "link.py").symlink_to(secret)
    (folder / "door").symlink_to(secret.parent)
    (folder / "loop").symlink_to("loop")
    os.mkfifo(folder / "pipe")
    sources = SourceFolder(folder)
    for file in "kernel.py", "inner.py", str(folder / "kernel.py"):
        assert sources.lines(file) == ["a", "b"]
    outside = [str(secret), "../src-private/secret.py", "link.py", "door/secret.py"]
    for file in *outside, "loop/../link.py", "loop", "pipe", "", "a\0b", "x" * 5000:
        assert sources.lines(file) is None
    with pytest.raises(irkit.Error, match="is not a folder"):
        irkit.listing("", sources=folder / "kernel.py")


def ask(view, method, *arguments):
    replies = []
    view.send = replies.append
    view._answer(None, {"id": 0, "method": method, "arguments": arguments}, None)
    return replies[-1]


@pytest.mark.parametrize(
    ("make", "request_", "state"),
    [
        (irkit.listing, ("generic", True, 0), shown),
        (irkit.listing, ("locations", True, 0), shown),
        (irkit.graph, ("query", "call"), lambda view: view._marks["matches"]),
        (irkit.graph, ("listing", True), lambda view: view._beside and shown(view._beside)),
    ],
)
def test_a_request_changes_nothing_until_it_is_finished(make, request_, state, monkeypatch):
    monkeypatch.setattr("irkit_widgets.base.ahead._MOMENT", -1)
    monkeypatch.setattr(type(view := make(TEXT)), "_is_large", True)
    before, turns = state(view), 0
    while ask(view, "_set", *request_).get("isUnfinished"):
        assert state(view) == before and not getattr(view, request_[0])
        turns += 1
    setattr(at_once := make(TEXT), *request_[:2])
    assert turns > 1 and state(view) == state(at_once) != before

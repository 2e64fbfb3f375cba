"""After an edit, a view is wholly as it was and says so, or wholly as a new one would be."""

import gc
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit import ir
from irkit.dialects import arith
from irkit.ir import seals
from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import parse_pipeline
from irkit.text.read.file import check_module
from irkit_widgets.listing import ListingView
from irkit_widgets.listing.hover import card
from irkit_widgets.watch import WatchView

TEXT = """func.func @main(%n: index, %x: i32) -> i32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %dead = arith.muli %x, %x : i32
  %sum = scf.for %i = %zero to %n step %one iter_args(%part = %x) -> i32 {
    %same = arith.muli %x, %x : i32
    %more = arith.addi %part, %same : i32
    scf.yield %more : i32
  }
  cf.br ^exit(%sum : i32)
^exit(%r: i32):
  %twice = call @twice(%r) : (i32) -> i32
  return %twice : i32
}
func.func @twice(%y: i32) -> i32 {
  %unused = arith.subi %y, %y : i32
  %z = arith.addi %y, %y : i32
  return %z : i32
}"""


def ask(view, method, *arguments):
    """As the browser does."""
    replies = []
    view.send = replies.append
    view._answer(None, {"id": 0, "method": method, "arguments": arguments}, None)
    assert "error" not in replies[-1], replies[-1]
    return replies[-1]["result"]


def named(module, name):
    return next(op for op in module.walk() if [v.name for v in op.results] == [name])


def plain_ops(module):
    return [op for op in module.walk() if op.results and not op.regions]


def erase(module, pick):
    if unused := [op for op in plain_ops(module) if not op.is_used]:
        pick(unused).erase()


def set_operand(module, pick):
    if binary := [op for op in plain_ops(module) if len(op.operands) == 2]:
        op = pick(binary)
        op.set_operand(0, op.operands[1])


def insert(module, pick):
    function = pick(module.children())
    body = function.regions[0].entry
    body.insert(arith.AddI(body.arguments[-1], body.arguments[-1]), body.first)


def move(module, pick):
    if constants := [op for op in plain_ops(module) if op.is_constant and op.prev]:
        op = pick(constants)
        op.move_before(op.block.first)


def set_attribute(module, pick):
    pick(module.walk()).set_attribute("my.note", ir.StringAttr(pick("abc")))


def relocate(module, pick):
    pick(module.walk()).location = ir.FileLocation("kernel.py", pick([1, 2]), 1)


def run_in_place(module, pick):
    name = pick(["cse", "canonicalize", "convert-scf-to-cf", "loop-invariant-code-motion"])
    run_pass(module, parse_pipeline(name)[0])


EDITS = [erase, set_operand, insert, move, set_attribute, relocate, run_in_place]


def disturb(module, pick):
    """All but an edit of it."""
    pick(EDITS)(module.clone(), pick)
    pick([op for op in module.walk() if op.operands]).clone()


def listing_request(pick):
    row, column = pick(range(20)), pick(range(2, 40, 3))
    return pick(
        [
            *[("_click", row, column), ("_explain", row, column), ("_step_name", column, 1)],
            *[("_move", 1, row), ("_fold", row), ("_fold_all",), ("_back",), ("_next_match", 1)],
            ("_set", pick(["generic", "locations"]), pick([True, False]), row),
            ("_set", "query", pick(["addi", "%", ""]), row),
            *[("_work_ahead",), ("_catch_up",)],
        ]
    )


def graph_request(pick):
    return pick(
        [
            *[("_click", f"n{pick(range(12))}"), ("_move", 1), ("_toggle",), ("_escape",)],
            *[("_slice", pick(["forward", "backward"])), ("_next_match", 1), ("_save",)],
            ("_set", "kind", pick(["data", "control", "calls"])),
            ("_set", "query", pick(["addi", "%x", ""])),
            *[("_set", "listing", True), ("_work_ahead",), ("_catch_up",)],
        ]
    )


def cards(view):
    lines, references = view._lines.lines, view._references
    names = [name for line in range(len(lines)) for name in references.on_line(line)]
    return lines, [card(references, name, view._lines.first_line) for name in names]


def check_listing(view, module):
    new = irkit.listing(module)
    new.generic, new.locations = view.generic, view.locations
    assert cards(view) == cards(new)


def check_graph(view, module):
    new = irkit.graph(module, kind=view.kind)
    new.opened, new.direction, new.focus = view.opened, view.direction, view.focus
    new._pinned, new.query, new._chosen = view._pinned, "", view._chosen
    new._show()
    assert view._picture == new._picture
    assert view._marks["spoken"] == new._marks["spoken"]
    new.query = view.query
    assert view._matches == new._matches
    if view._beside:
        check_listing(view._beside, module)


def on_show(view):
    if isinstance(view, ListingView):
        return view._lines.lines, view._shown["title"]
    return view._picture, view._beside and on_show(view._beside)


@pytest.mark.parametrize(
    ("show", "request_of", "check"),
    [(irkit.listing, listing_request, check_listing), (irkit.graph, graph_request, check_graph)],
    ids=["listing", "graph"],
)
@settings(max_examples=25)
@given(random=st.randoms(use_true_random=True))
def test_a_view_never_mixes_old_and_new(show, request_of, check, random):
    module, pick = irkit.parse(TEXT), random.choice
    view, is_edited = show(module), False
    for _ in range(12):
        before, text = on_show(view), module.to_text(debug_info=True)
        disturb(module, pick)
        if random.random() < 0.3:
            pick(EDITS)(module, pick)
            is_edited |= view._is_outdated
            assert view._is_outdated or text == module.to_text(debug_info=True)
        beside = getattr(view, "_beside", None)
        if random.random() < 0.15:
            view.selected = pick([op.id for op in module.walk() if op.id != view.selected])
            answer = None
        elif beside and random.random() < 0.4:
            answer = ask(beside, *(request := listing_request(pick)))
        else:
            answer = ask(view, *(request := request_of(pick)))
        if view._freshness == "outdated":
            assert on_show(view) == before
            assert not answer or (request == ("_save",) and answer["svg"] == before[0]["svg"])
        else:
            assert view._freshness == ("renewed" if is_edited else "unedited")
            check(view, module)


def test_nothing_that_irkit_does_with_a_module_edits_it():
    module = irkit.parse(TEXT)
    seal = seals.Seal(module)
    irkit.apply(module, "canonicalize,convert-scf-to-cf")
    trace = irkit.trace(module, "cse,convert-scf-to-cf")
    erase(trace.passes[0].module, min_by_id)
    irkit.run(module, "main", 3, 2)
    irkit.watch(module, "main", 3, 2)
    irkit.leftovers(module, legal=["arith", "func", "cf"])
    irkit.why_not(named(module, "%more"), "canonicalize")
    irkit.diff(module, irkit.apply(module, "cse"))
    assert not seal.is_broken


def min_by_id(ops):
    return min(ops, key=lambda op: op.id)


@pytest.mark.parametrize(
    "edit",
    [
        lambda loop: loop.results[0].set_type(ir.i64),
        lambda loop: loop.regions[0].entry.arguments[1].set_type(ir.i64),
        lambda loop: loop.regions[0].entry.add_argument(ir.i64),
        lambda loop: loop.regions[0].take(),
        lambda loop: loop.regions[0].insert(ir.Block()),
        lambda loop: loop.detach(),
        lambda loop: loop.parent.parent.children()[1].erase(),
        lambda loop: ir.Block().insert(loop.parent.parent),
    ],
)
def test_each_kind_of_edit_breaks_the_seals_of_that_module_alone(edit):
    module, other = irkit.parse(TEXT), irkit.parse(TEXT)
    others = seals.Seal(other)
    insert(module, min_by_id)  # its way up is now known to be outside all seals
    loop = named(module, "%sum")
    ours = seals.Seal(module), seals.Seal(loop)
    edit(loop)
    assert [seal.is_broken for seal in (*ours, others)] == [True, True, False]


def test_a_loose_op_depends_on_the_values_that_it_uses_and_not_on_their_module():
    module = irkit.parse(TEXT)
    loop = named(module, "%sum").clone()
    seal = seals.Seal(loop)
    named(module, "%dead").erase()
    assert not seal.is_broken
    loop.operands[-1].set_type(ir.i64)
    assert seal.is_broken


def test_a_view_that_is_dropped_leaves_no_seal():
    module = irkit.parse(TEXT)
    kept, dropped = irkit.listing(module), weakref.ref(irkit.graph(module))
    gc.collect()
    assert dropped() is None
    assert len(seals.sealed[module.id]) == 1
    assert not kept._is_outdated
    del kept
    gc.collect()
    assert module.id not in seals.sealed


def test_an_op_that_is_in_no_module_is_no_use():
    module = irkit.parse(TEXT)
    listing, graph, value = irkit.listing(module), irkit.graph(module), named(module, "%one")
    graph.focus = value
    before = cards(listing), graph.svg
    graph.focus = None
    named(module, "%sum").clone()
    arith.AddI(*value.results * 2)
    graph.focus = value
    assert (cards(listing), graph.svg) == before


def test_a_cell_of_text_loses_its_verdict_with_its_text():
    source = ir.Source(TEXT)
    module, diagnostics = check_module(source)
    view = ListingView.of_source(source, diagnostics, "m", module)
    named(module, "%dead").erase()
    assert ask(view, "_explain", 1, 3) is None
    assert view._lines.lines == TEXT.split("\n")
    view._repr_mimebundle_()  # shown again
    assert view._lines.lines == str(module).split("\n")
    assert "valid" not in str(view._shown["title"])


def test_a_watch_puts_no_old_values_beside_an_edited_program():
    module = irkit.parse(TEXT)
    view = WatchView(watch := irkit.watch(module, "main", 3, 2))
    before = view.fallbacks()
    assert "trip 1 of 3" in before["text/plain"]
    named(module, "%dead").erase()
    assert view.fallbacks() == before  # it has a copy
    named(watch.module, "%dead").erase()
    for request in ("_click", 5, None), ("_catch_up",), ("_click", 5, None), ("_pick", -1, 1):
        ask(view, *request)
        assert view._shown["inspected"] == {"rounds": [], "arrays": []}
    assert "trip" not in view.fallbacks()["text/plain"]
    assert "call irkit.watch again" in view.fallbacks()["text/plain"]


def test_a_graph_that_cannot_be_drawn_anew_stays_outdated(monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    module = irkit.parse(TEXT)
    view = irkit.graph(module)
    named(module, "%dead").erase()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("irkit_widgets.graph.view.draw", interrupt)
        view.kind = "control"
    assert view._freshness == "outdated"
    ask(view, "_catch_up")
    check_graph(view, module)


def test_an_observer_may_edit_what_is_selected():
    module = irkit.parse(TEXT)
    view, dead = irkit.graph(module, listing=True), named(module, "%dead")
    view.observe(lambda _: dead.erase(), "selected")
    ask(view, "_click", view._drawing.graph.name_of(dead))
    assert view._freshness == "renewed"
    check_graph(view, module)


def test_a_function_is_shown_anew_with_its_folds_its_selection_and_its_source(tmp_path):
    (tmp_path / "kernel.py").write_text("one\ntwo\n")
    module = irkit.parse(TEXT)
    function, call = module.children()[0], named(module, "%twice")
    view = irkit.listing(function, sources=tmp_path)
    ask(view, "_fold", 4)
    view.selected = call.id
    named(module, "%dead").erase()
    call.location = ir.FileLocation("kernel.py", 2, 1)
    assert view._source_pane() == {"caption": "The IR has been edited", "isStale": True}
    ask(view, "_catch_up")
    check_listing(view, function)
    assert (view._closed, view.selected) == ({3}, call.id)
    assert view._shown["source"]["caption"] == "kernel.py:2 · 1 op"

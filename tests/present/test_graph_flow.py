"""What loops carry, what branches are called, and slices that are larger than the picture."""

import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import irkit
from irkit.present.graph import draw
from irkit.present.graph.links import ValueLinks
from irkit.present.graph.slices import value_slice
from present.test_graph import texts
from present.test_graph_kinds import named

TENSOR = "tensor<f32>"
LOOPS = {
    "scf.for": """scf.for %i = %n to %n step %n iter_args(%a = %init) -> (T) {
      %next = math.exp %a : T
      scf.yield %next : T }""",
    "affine.for": """affine.for %i = 0 to %n iter_args(%a = %init) -> (T) {
      %next = math.exp %a : T
      affine.yield %next : T }""",
    "scf.while": """scf.while (%a = %init) : (T) -> T { scf.condition(%c) %a : T } do {
    ^bb0(%b: T):
      %next = math.exp %b : T
      scf.yield %next : T }""",
    "stablehlo.while": """stablehlo.while(%a = %init) : T
    cond { stablehlo.return %p : tensor<i1> } do {
      %next = math.exp %a : T
      stablehlo.return %next : T }""",
    "tosa.while_loop": """tosa.while_loop (%a = %init) : (T) -> T { tosa.yield %p : tensor<i1>
    } do {
    ^bb0(%b: T):
      %next = math.exp %b : T
      tosa.yield %next : T }""",
    "scf.parallel": """scf.parallel (%i) = (%n) to (%n) step (%n) init (%init) -> T {
      scf.reduce(%other : T) {
      ^bb0(%a: T, %b: T):
        %next = math.exp %a : T
        scf.reduce.return %next : T } }""",
    "scf.forall": """scf.forall (%i) in (4) shared_outs(%a = %init) -> (T) {
      %next = math.exp %a : T
      scf.forall.in_parallel { tensor.parallel_insert_slice %next into %a[] [] [] : T into T } }""",
}


def in_function(name):
    arguments = "%n: index, %init: T, %other: T, %c: i1, %p: tensor<i1>"
    symbol = name.replace(".", "_")
    text = f"func.func @{symbol}({arguments}) -> T {{\n%r = {LOOPS[name]}\nreturn %r : T\n}}\n"
    return re.sub(r"\bT\b", TENSOR, text)


def unary_chain(length):
    steps = [f"%v{i + 1} = math.absi %v{i} : i32" for i in range(length)]
    return "\n".join(
        ["func.func @f(%v0: i32) {", "%aside = math.ctlz %v0 : i32", *steps, "return }"]
    )


CHOICES = """
func.func @f(%i: index, %k: i32) {
  scf.index_switch %i case 2 { scf.yield } case -7 { scf.yield } default { }
  affine.if affine_set<(d0) : (d0 >= 0)>(%i) { %x = arith.constant 1 : i8 } else { }
  cf.switch %k : i32, [default: ^out, -5: ^minus]
^minus:
  return
^out:
  return
}"""


def reached(graph, start):
    found = {start}
    for _ in graph.nodes:
        found |= {head for tail, head, kind in graph.edges if tail in found and kind != "order"}
    return found


@pytest.mark.parametrize("name", LOOPS)
def test_a_value_goes_from_its_start_around_the_loop_to_the_result(name):
    module = irkit.parse(in_function(name))
    graph, op, step = draw(module).graph, named(module, name), named(module, "math.exp")
    init = graph.name_of(named(module, "func.func").regions[0].arguments[1])
    argument, result = graph.name_of(step.operands[0]), graph.name_of(op.results[0])
    assert argument in reached(graph, init) and graph.name_of(op) not in reached(graph, init)
    onward = reached(graph, graph.name_of(step))
    assert {result, graph.name_of(named(module, "func.return"))} <= onward
    assert (argument in onward) == (name != "scf.forall")  # whose trips are independent


@pytest.mark.parametrize("name", LOOPS)
def test_a_slice_passes_through_every_loop(name):
    module = irkit.parse(in_function(name))
    init = named(module, "func.func").regions[0].arguments[1]
    step, end = named(module, "math.exp"), named(module, "func.return")
    assert all(x in value_slice(end, "backward", ValueLinks()) for x in (step, init))
    assert all(x in value_slice(init, "forward", ValueLinks()) for x in (step, end))


def test_a_bound_that_is_also_an_initial_value_still_counts_as_a_bound():
    module = irkit.parse("""func.func @f(%n: index) {
      scf.for %i = %n to %n step %n iter_args(%a = %n) -> index {
        %twice = arith.addi %i, %i : index
        scf.yield %a : index }
      return }""")
    bound = named(module, "scf.for").lower
    assert named(module, "arith.addi") in value_slice(bound, "forward", ValueLinks())


def test_cases_and_arms_are_labelled():
    labels = {label for found in draw(irkit.parse(CHOICES), kind="control").graph.edges.values()
              for label in found}  # fmt: skip
    assert labels == {"case 2", "case -7", "default", "then", "else", "-5"}
    assert {"case 2", "case -7", "then"} <= set(texts(irkit.graph(CHOICES).svg))


@pytest.mark.parametrize(
    "switch",
    [
        "func.func @f(%k: i8) {\ncf.switch %k : i8, [default: ^a, -5: ^b]",
        "llvm.func @f(%k: i64) {\nllvm.switch %k : i64, ^a [-5: ^b]",
        'spirv.func @f(%k: i32) "None" {\nspirv.Switch %k : i32, [default: ^a, -5: ^b]',
    ],
)
@pytest.mark.parametrize("kind", ["data", "control"])
def test_cases_are_signed(switch, kind):
    view = irkit.graph(f'{switch}\n^a: "t.end"() : () -> ()\n^b: "t.end"() : () -> ()\n}}')
    view.kind, view.query = kind, "-5"
    assert "-5: ^bb2" in view._marks["spoken"]
    assert sorted(filter(None, view._drawing.graph.edges.values())) == [["-5"], ["default"]]


@seed(20)
@settings(max_examples=40, deadline=None, database=None)
@given(st.data())
def test_a_slice_is_connected_and_accounts_for_every_op(data):
    sources = [data.draw(st.tuples(*[st.integers(max(i - 4, 0), i)] * 2)) for i in range(25)]
    lines = [f"%v{i + 1} = arith.addi %v{a}, %v{b} : i8" for i, (a, b) in enumerate(sources)]
    module = irkit.parse("\n".join(["func.func @f(%v0: i8) {", *lines, "return }"]))
    ops = module.children()[0].children()[:-1]
    start, size = data.draw(st.sampled_from(ops)), data.draw(st.integers(1, 25))
    wanted = {start}
    for op in reversed(ops):
        wanted |= {value.op for value in op.operands if value.op and op in wanted}
    window = value_slice(start, "backward", ValueLinks()).window(size)
    drawn = window.members.intersection(ops)
    assert start in drawn and len(drawn) == min(size, len(wanted))
    assert drawn | {op for part in window.left_out for op in part.ops} == wanted
    assert all(not drawn.isdisjoint(op.result.users) for op in drawn - {start})


def test_the_end_of_a_long_slice_leads_on():
    module = irkit.parse(unary_chain(5000))
    view, ops = irkit.graph(module, max_ops=10), module.children()[0].children()
    view.direction, view.focus = "backward", ops[-2]
    assert re.search(r"at least [\d,]+ more source ops", view._picture["summary"])
    view._click(view._drawing.graph.nodes[-1].id)
    assert (view.focus, view.selected) == (ops[-2], ops[-12].id)
    assert "more dependent ops" in view._picture["summary"]


def test_callers_grow_outward_too(tmp_path):
    calls = [f"func.func @f{i}() {{ call @f{i + 1}() : () -> ()\n return }}" for i in range(30)]
    module = irkit.parse("\n".join([*calls, "func.func private @f30()"]))
    view = irkit.graph(module, kind="calls", max_ops=5)
    view.direction, view.focus = "backward", module.children()[-1]
    assert {"@f30", "@f26", "26 more callers"} <= set(texts(view.svg))
    view.save_svg(tmp_path / "callers.svg")
    assert {"@f0", "Callers of func.func @f30"} <= set(
        texts((tmp_path / "callers.svg").read_text())
    )


@pytest.mark.parametrize(
    ("query", "shown"), [("%k", "%arg1"), ("^minus", "^bb1"), ("%x", "%c1_i8")]
)
def test_search_knows_the_names_in_the_source(query, shown):
    view = irkit.graph(CHOICES)
    view.query = query
    tooltip = view._picture["tooltips"][view._marks["chosen"]]
    assert tooltip.startswith(shown) and f"{query} in the source" in tooltip

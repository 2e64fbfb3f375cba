"""Control flow, calls, slices, search, and reaching what is not drawn."""

import pytest
import traitlets

import irkit
from irkit.present.graph import draw
from present.test_graph import LOOP, chain, texts

BRANCHES = """
func.func @f(%c: i1, %k: i32) {
  cf.cond_br %c, ^a, ^b
^a:
  cf.switch %k : i32, [default: ^b, 3: ^a, 4: ^c, 5: ^c]
^b:
  return
^c:
  return
}"""
CALLS = """
func.func private @puts()
func.func @leaf() { call @puts() : () -> ()
  call @puts() : () -> ()
  return }
func.func @again() { call @again() : () -> ()
  return }
func.func @main() { call @leaf() : () -> ()
  %f = constant @again : () -> ()
  call_indirect %f() : () -> ()
  return }"""
TWO_SUMS = """
func.func @f(%n: index, %x: f32, %y: f32) -> (f32, f32) {
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x, %b = %y) -> (f32, f32) {
    %s = arith.addf %a, %a : f32
    %p = arith.mulf %b, %b : f32
    scf.yield %s, %p : f32, f32
  }
  %u = arith.negf %r#0 : f32
  %v = math.exp %r#1 : f32
  return %u, %v : f32, f32
}"""


def labelled(x, kind):
    """Each end is the first word of its node."""
    model = draw(irkit.parse(x), kind=kind).graph
    words = {node.id: node.text.split()[0].rstrip(":").partition("(")[0] for node in model.nodes}
    return {
        (words[tail], words[head], kind, ", ".join(labels))
        for (tail, head, kind), labels in model.edges.items()
    }


def named(module, name):
    return next(op for op in module.walk() if op.name == name)


def test_branches_are_labelled():
    assert labelled(BRANCHES, "control") == {
        ("^bb0", "^bb1", "control", "true"),
        ("^bb0", "^bb2", "control", "false"),
        ("^bb1", "^bb2", "control", "default"),
        ("^bb1", "^bb1", "back", "3"),
        ("^bb1", "^bb3", "control", "4, 5"),
    }


def test_control_goes_through_the_regions_of_a_loop():
    drawing = draw(irkit.parse(LOOP), kind="control")
    assert {(tail, head, *labels) for (tail, head, _), labels in drawing.graph.edges.items()} == {
        *[("n0", "n1"), ("n1", "n2"), ("n1", "n3", "skip")],
        *[("n2", "n2", "repeat"), ("n2", "n3", "exit")],
    }
    assert "arith.addf %arg3, %arg1 : f32" in drawing.graph.nodes[2].text


def test_the_call_graph():
    assert labelled(CALLS, "calls") == {
        ("@main", "@leaf", "call", ""),
        ("@main", "@again", "mention", ""),
        ("@main", "indirect", "call", ""),
        ("@leaf", "@puts", "call", "2 calls"),
        ("@again", "@again", "call", ""),
    }


def test_callers_and_callees():
    module = irkit.parse(CALLS)
    view = irkit.graph(module, kind="calls")
    view.focus, view.direction = module.children()[1], "backward"
    assert {text for text in texts(view.svg) if "@" in text} == {"@main", "@leaf"}
    view.direction = "forward"
    assert {text for text in texts(view.svg) if "@" in text} == {"@leaf", "@puts"}


@pytest.mark.parametrize("pipeline", ["cse", "convert-scf-to-cf"])
def test_a_slice_keeps_carried_values_apart(pipeline):
    module = irkit.apply(TWO_SUMS, pipeline)
    view = irkit.graph(module)

    def drawn():
        return {name for name in ("addf", "mulf", "negf", "exp") if f".{name}" in view.svg}

    view.focus, view.direction = named(module, "arith.negf").results[0], "backward"
    assert drawn() == {"addf", "negf"}
    view.focus, view.direction = named(module, "func.func").regions[0].arguments[2], "forward"
    assert drawn() == {"mulf", "exp"}
    view.selected = named(module, "arith.addf").id
    assert view.focus is None and len(drawn()) == 4


@pytest.mark.parametrize("kind", ["data", "control", "calls"])
def test_keys_reach_every_op_and_function(kind):
    module = irkit.parse(chain(40) + "".join(chain(1, f"g{i}") for i in range(12)))
    view, seen = irkit.graph(module, kind=kind, max_ops=5), set()
    for _ in range(150):
        view._move(1)
        seen.add(view.selected)
        if not view._drawing.graph.toggles.get(view._marks["chosen"], (0, True))[1]:
            view._toggle()
    wanted = module.children() if kind == "calls" else module.walk()[1:]
    assert {op.id for op in wanted} <= seen


@pytest.mark.parametrize("kind", ["data", "control"])
def test_search_finds_what_is_not_drawn(kind):
    module = irkit.parse(chain(500) + chain(500, "g"))
    view = irkit.graph(module, kind=kind, max_ops=20)
    view.query = "%333 ="
    assert view.selected == module.children()[0].children()[333].id
    assert "%333 =" in view.svg and view._marks["matches"] == "1 of 2 results"
    view._next_match(1)
    assert view.selected == module.children()[1].children()[333].id


def test_selection_is_shared_with_the_listing():
    module = irkit.parse(LOOP)
    view = irkit.graph(module, listing=True)
    view._beside.selected = named(module, "arith.addf").id
    assert "arith.addf" in view._marks["spoken"]
    view._move(1)
    assert view._beside.selected == named(module, "scf.yield").id
    view.selected = -1
    assert view._marks["chosen"] is None


@pytest.mark.parametrize("kind", ["control", "calls"])
@pytest.mark.parametrize(
    "string", ["<script>a</script>", r"\22]; x -> y; //", r"\\l\\N\0A", "&lt;"]
)
def test_symbols_stay_text_in_a_saved_file(kind, string, tmp_path):
    view = irkit.graph(f'func.func @"{string}"() {{ call @"{string}"() : () -> ()\n return }}')
    view.kind = kind
    view.save_svg(tmp_path / "graph.svg")
    saved = (tmp_path / "graph.svg").read_text()
    assert f'@"{string}"' in " ".join(texts(saved)) and "<script" not in saved


@pytest.mark.parametrize("kind", ["control", "calls"])
@pytest.mark.parametrize("text", ["", "func.func private @f()", '"a.b"() ({^a:}, {}) : () -> ()'])
def test_ops_with_nothing_inside(kind, text):
    assert texts(irkit.graph(text, kind=kind).svg)


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="'data', 'control' or 'calls'"):
        irkit.graph(LOOP, kind="cfg")
    with pytest.raises(traitlets.TraitError, match="of this graph"):
        irkit.graph(LOOP).focus = irkit.parse(LOOP)


@pytest.mark.parametrize(("kind", "label"), [("control", "4, 5"), ("calls", "2 calls")])
def test_labels_are_drawn_beside_unconnected_functions(kind, label):
    assert label in map(str.strip, texts(irkit.graph(CALLS + BRANCHES, kind=kind).svg))


def test_a_value_used_all_along_a_chain_loses_its_longest_edges():
    view = irkit.graph(chain(190))
    assert texts(view.svg).count("i32") == 191
    assert "more edges not drawn" in view.fallbacks()["text/plain"]


def test_a_tangle_of_calls_comes_in_smaller_pages():
    call = "call @f{}() : () -> ()\n".format
    bodies = ["".join(call(i * k % 199) for k in (3, 7, 31, 57)) for i in range(200)]
    text = "".join(f"func.func @f{i}() {{ {body} return }}" for i, body in enumerate(bodies))
    model = draw(irkit.parse(text), kind="calls").graph
    assert len(model.edges) <= 250 and model.dropped and "more functions" in model.nodes[-1].text


def test_many_branches_to_one_exit_come_in_smaller_pages():
    blocks = [f"^b{i}: cf.cond_br %c, ^b{i + 1}, ^b120" for i in range(120)]
    text = "\n".join(["func.func @f(%c: i1) {", "cf.br ^b0", *blocks, "^b120: return", "}"])
    graph = irkit.graph(text, kind="control")._drawing.graph
    assert 20 < len(graph.nodes) < 60 and graph.hidden


@pytest.mark.parametrize(
    ("op", "ways"),
    [
        ("scf.if %c { %x = arith.constant 1 : i8 }", 2),
        ("scf.if %c { %x = arith.constant 1 : i8 } else { %y = arith.constant 2 : i8 }", 2),
        ("affine.if affine_set<(d0) : (d0 >= 0)>(%i) { %x = arith.constant 1 : i8 }", 2),
        ("scf.index_switch %i case 1 { scf.yield } case 2 { scf.yield } default { }", 3),
        ("scf.execute_region { scf.yield }", 1),
    ],
)
def test_control_enters_every_region_of_a_conditional(op, ways):
    text = f"func.func @f(%c: i1, %i: index) {{\n{op}\nreturn }}"
    graph = irkit.graph(text, kind="control")._drawing.graph
    [head] = [node.id for node in graph.nodes if node.kind == "head"]
    assert [edge.kind for edge in graph.edges if edge.tail == head] == ["control"] * ways

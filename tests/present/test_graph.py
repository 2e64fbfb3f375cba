from xml.etree import ElementTree

import graphviz
import pytest

import irkit
from irkit import graph
from irkit.present.graph import draw, drawing
from irkit.present.graph.layout import LayoutError, to_svg
from irkit.present.graph.model import Graph
from irkit.present.numbering import LazyNames
from irkit.text.write import naming

LOOP = """
func.func @sum(%n: index, %x: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x) -> (f32) {
    %b = arith.addf %a, %x : f32
    scf.yield %b : f32
  }
  return %r : f32
}"""


def chain(length, name="f"):
    adds = "".join(f"%v{i + 1} = arith.addi %v{i}, %v0 : i32\n" for i in range(length))
    return f"func.func @{name}(%v0: i32) {{\n{adds}return\n}}\n"


def edges(model, *kinds):
    """Each end is the first word of its node."""
    words = {node.id: node.text.split()[0].partition("(")[0] for node in model.nodes}
    return {(words[tail], words[head]) for tail, head, kind in model.edges if kind in kinds}


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_data_flows_into_and_out_of_regions():
    model = Graph(irkit.parse(LOOP), 100)
    assert edges(model, "data") == {
        *[("%c1", "%0"), ("%arg0", "%0"), ("%0", "return")],
        *[("%arg3", "%1"), ("%arg1", "%1"), ("%1", "scf.yield")],
    }
    assert edges(model, "carried") == {("%arg1", "%arg3"), ("scf.yield", "%0")}
    assert edges(model, "around") == {("scf.yield", "%arg3")}
    (function,) = model.top.members
    (loop,) = [member for member in function.members if member.kind == "regions"]
    assert function.title == "func.func @sum"
    assert [node.kind for node in loop.members] == [
        "head",
        "argument",
        "argument",
        "op",
        "terminator",
        "argument",
    ]


def test_branches_join_blocks():
    model = Graph(irkit.apply(LOOP, "convert-scf-to-cf"), 100)
    forward = {("cf.br", "^bb1"), ("cf.cond_br", "^bb2"), ("cf.cond_br", "^bb3")}
    assert edges(model, "control") == forward
    assert edges(model, "back") == {("cf.br", "^bb1")}


def test_an_inner_op_shows_the_values_that_it_captures():
    (loop,) = [op for op in irkit.parse(LOOP).walk() if op.name == "scf.for"]
    assert {("%c1", "%0"), ("%arg1", "%1")} <= edges(Graph(loop, 100), "data")


def test_a_collapsed_op_takes_the_edges_of_its_contents():
    text = "func.func @f(%c: i1, %x: f32) { scf.if %c { %y = arith.negf %x : f32 }\n return }"
    model = Graph(irkit.parse(text), 3)
    assert edges(model, "data") == {("%arg0", "scf.if"), ("%arg1", "scf.if")}
    assert model.hidden == 2


def test_a_large_module_is_an_overview_that_opens_on_request():
    module = irkit.parse("".join(chain(30, f"f{i}") for i in range(10)))
    view = graph(module)
    assert texts(view.svg).count("31 ops inside") == 10
    view.opened = {module.children()[3].id: True}
    assert texts(view.svg).count("31 ops inside") == 9
    assert isinstance(view.digraph, graphviz.Digraph) and "arith.addi" in view.digraph.source


def test_a_long_block_is_cut_short():
    function = irkit.parse(chain(3000)).children()[0]
    assert "2,951 more ops" in texts(draw(function, 50).svg)


def test_a_lone_function_is_drawn_even_if_it_is_too_long():
    assert "2,951 more ops" in texts(draw(irkit.parse(chain(3000)), 50).svg)


def test_a_slow_layout_is_stopped_and_the_next_one_works():
    tangle = "".join(f"{i}->{i * 7919 % 3001};{i}->{i * 31 % 3001};" for i in range(3000))
    with pytest.raises(LayoutError, match="took more than"):
        to_svg(f"digraph {{ {tangle} }}", 0.05)
    assert texts(to_svg("digraph { a }", 10)) == ["a"]


def test_a_failed_layout_is_tried_again_with_fewer_ops(monkeypatch):
    def fussy(source, seconds):
        if source.count("arith.addi") > 50:
            raise LayoutError("too slow")
        return to_svg(source, seconds)

    monkeypatch.setattr(drawing, "to_svg", fussy)
    assert 0 < draw(irkit.parse(chain(100)).children()[0]).graph.hidden < 100


@pytest.mark.parametrize(
    "string", ["<script>a</script>", r"\22]; x -> y; //", r"\\N \\G \\", "&lt; &#65; {a|b}", "' <"]
)
def test_strings_stay_text(string):
    view = graph(
        f'"a.b"() {{k = "{string}"}} : () -> ()\nmodule @"{string}" {{ "a.c"() : () -> () }}'
    )
    assert sorted(texts(view.svg)) == sorted(
        [f'"a.b"() {{k = "{string}"}}', f'builtin.module @"{string}"', '"a.c"()']
        + ["(not verified)"] * 2
    )
    assert "<script" not in view.svg + view.fallbacks()["text/html"]


@pytest.mark.parametrize("text", ["", "func.func private @f()", '"a.b"() ({^a:}, {}) : () -> ()'])
def test_ops_with_nothing_inside(text):
    assert len(set(texts(graph(text).svg)) - {"(not verified)"}) == 1


def test_the_fallback_is_the_same_every_time():
    assert graph(LOOP).fallbacks() == graph(LOOP).fallbacks()
    assert graph(LOOP).fallbacks()["text/plain"] == "graph of builtin.module: 10 nodes, 9 edges"


def test_titles_are_drawn_above_edges():
    svg = irkit.graph("func.func @f(%x: i8) -> i8 { return %x : i8 }").svg
    assert svg.index(">func.func @f<") > svg.rindex('class="edge')


@pytest.mark.parametrize("top", ["", "%c = arith.constant 1 : i8\n"])
def test_values_are_named_as_in_the_listing(top):
    module = irkit.parse(top + chain(3) + chain(2, "g"))
    names, whole = LazyNames(module), naming.number(module)
    assert [names[key] for key in reversed(whole)] == list(whole.values())[::-1]

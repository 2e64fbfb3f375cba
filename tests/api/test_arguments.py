"""The slips of a newcomer get a message that says how to mend them."""

from pathlib import Path

import pytest

import irkit
from irkit import substrait

TEXT = "func.func @f(%x: i32) -> i32 {\n  return %x : i32\n}"
MODULE = irkit.parse(TEXT)
TRACE = irkit.trace(MODULE, "cse")

TAKE_TEXT = {
    "parse": irkit.parse,
    "diagnose": irkit.diagnose,
    "apply": lambda x: irkit.apply(x, "cse"),
    "trace": lambda x: irkit.trace(x, "cse"),
    "tool": lambda x: irkit.trace(x, "cse", tool="no-such-opt"),
    "run": irkit.run,
    "save": lambda x: irkit.save(x, "never.mlir"),
    "blame": lambda x: irkit.blame(x, "cse"),
    "reduce": lambda x: irkit.reduce(x, bool),
    "graph": irkit.graph,
    "explain": substrait.explain,
    "from_plan": substrait.from_plan,
}


@pytest.mark.parametrize("call", TAKE_TEXT.values(), ids=TAKE_TEXT)
def test_a_path_is_not_taken_for_text(call):
    for name in "kernel.mlir", "plans/q3.JSON":
        with pytest.raises(irkit.Error, match=rf"irkit.load\('{name}'\) reads it"):
            call(name)
    with pytest.raises(TypeError, match=r"irkit.load\(path\) reads a file"):
        call(Path("kernel.mlir"))


@pytest.mark.parametrize("text", ["toy.halt", "// from kernel.mlir", "toy.include kernel.mlir"])
def test_text_may_look_a_little_like_a_path(text):
    assert irkit.diagnose(text) == []


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: irkit.diff("a.mlir", "b.mlir"), "irkit.load"),
        (lambda: irkit.load(TEXT), "irkit.parse"),
        (lambda: irkit.load_dump(TEXT), "save the log"),
        (lambda: irkit.save("a.mlir", TEXT), r"save\(module, path\)"),
        (lambda: irkit.save("a.mlir", MODULE), r"save\(module, path\)"),
        (lambda: irkit.trace("cse", MODULE), "the module comes first"),
        (lambda: irkit.apply("--cse --inline", TEXT), "the module comes first"),
        (lambda: irkit.blame("inline,cse", TEXT), "the module comes first"),
        (lambda: irkit.apply(MODULE, ["cse"]), "in one string"),
        (lambda: irkit.fails(["cse"]), "in one string"),
        (lambda: irkit.run(TRACE, "f", 1), r"\.result"),
        (lambda: irkit.run(TRACE.passes[0], "f", 1), r"\.module"),
        (lambda: irkit.diagnose(MODULE), r"str\(\)"),
        (lambda: irkit.run(MODULE, "f", args=(1,)), "arguments follow the entry"),
        (lambda: irkit.blame(MODULE, "cse", "f", 1), r"such as \(1,\)"),
        (lambda: irkit.reduce(MODULE, "cse"), r"irkit.fails\(pipeline\)"),
        (lambda: irkit.reduce(MODULE, irkit.fails), r"irkit.fails\(pipeline\)"),
        (lambda: irkit.why_not("%x"), "step.why_not"),
        (lambda: substrait.from_sql({}, "select 1"), "the SQL first"),
    ],
)
def test_a_slip_gets_advice(call, advice):
    with pytest.raises((TypeError, irkit.Error), match=advice):
        call()

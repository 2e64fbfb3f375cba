"""Running a cell again frees the view that it showed, in a real kernel."""

import gc
import weakref

import pytest
from jupyter_client.manager import run_kernel

import irkit
from support import TESTS

SETUP = f"""
import gc, sys; sys.path.insert(0, {str(TESTS)!r})
import ipywidgets, irkit
%load_ext irkit
text = "func.func @main() -> i8 {{ %x = arith.constant 1 : i8  return %x : i8 }}"
shader = "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {{}}"
plan = "substrait.plan version 0 : 42 : 1 {{}}"
def census():
    get_ipython().drop_by_id({{f'_{{n}}': Out.pop(n) for n in list(Out)}})
    gc.collect()
    kinds = irkit.ir.Op, ipywidgets.Widget
    return [sum(issubclass(type(x), kind) for x in gc.get_objects()) for kind in kinds]
"""
CELLS = [
    "irkit.parse(text)",
    "%%mlir\narith.adi",
    "irkit.parse('arith.adi')",
    "editor = irkit.edit(text, 'cse')\neditor",
    "irkit.trace(text, 'canonicalize')",
    "display(irkit.graph(text, listing=True), irkit.listing(text))",
    "irkit.graph(text).svg and None",
    "irkit.blame(text, 'convert-to-llvm', check=lambda module: 'llvm' not in str(module))",
    "irkit.diff(text, text)",
    "irkit.leftovers(text)",
    "irkit.disassemble(shader)",
    "irkit.parse(plan)",
    "irkit.diff(plan, plan)",
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    def run(code, cell):
        """The messages that it caused."""
        content = {"code": code, "silent": False, "stop_on_error": False}
        request = client.session.msg("execute_request", content, metadata={"cellId": cell})
        client.shell_channel.send(request)
        said = []
        while not said or said[-1]["content"].get("execution_state") != "idle":
            message = client.get_iopub_msg(timeout=90)
            said += [message] * (message["parent_header"].get("msg_id") == request["msg_id"])
        return said

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(tmp_path_factory.mktemp("ipython")))
        with run_kernel() as client:
            assert not of_type("error", run(SETUP, "setup"))
            yield run


def of_type(kind, messages):
    return [message["content"] for message in messages if message["msg_type"] == kind]


@pytest.mark.parametrize("code", CELLS)
def test_only_out_keeps_what_a_cell_showed_before(run, code):
    def census_after(runs):
        for _ in range(runs):
            assert bool(of_type("comm_open", run(code, code))) == ("None" not in code)
        return of_type("stream", run("print(census(), end='')", "census"))[0]["text"]

    assert census_after(7) == census_after(3)


def test_the_history_of_results_is_left_alone(run):
    runs = [run("irkit.parse(text)", "again") for _ in range(8)]
    assert all(of_type("comm_close", messages) for messages in runs[1:])
    numbers = [of_type("execute_result", messages)[0]["execution_count"] for messages in runs]
    history = "get_ipython().history_manager.output_hist_reprs"
    is_kept = f"n in Out and globals().get(f'_{{n}}') is Out[n] and n in {history}"
    [said] = of_type("stream", run(f"print([{is_kept} for n in {numbers}], end='')", "look"))
    assert said["text"] == str([True] * 8)


def test_a_view_lasts_while_any_cell_shows_it_and_can_come_back(run):
    [*_, opened] = of_type("comm_open", run("view = irkit.listing(text)\nview", "a"))
    run("view", "b")
    assert not of_type("comm_close", run("view", "b") + run("irkit.parse(text)", "a"))
    assert of_type("comm_close", run("irkit.parse(text)", "b"))[-1]["comm_id"] == opened["comm_id"]
    [*_, again] = of_type("comm_open", run("view.query = 'i8'\nview", "c"))
    assert again["data"]["state"]["query"] == "i8"


def test_without_a_kernel_nothing_is_kept():
    view = irkit.listing("func.func private @f()")
    assert "@f" in view._repr_mimebundle_()["text/plain"]
    view = weakref.ref(view)
    gc.collect()
    assert view() is None

"""An op leads back to the line of the user's program that made it."""

import pytest

import irkit
import support
from irkit.present.references import Reference
from irkit_widgets.listing import hover

TEXT = """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %r = math.tanh %x : tensor<2xf32> loc("tanh"(callsite("model"("net.py":5:6) at "net.py":9:1)))
  return %r : tensor<2xf32>
}"""


@pytest.mark.parametrize("tool", [None, "mlir-opt-22"])
def test_lineage_names_it(tool):
    trace = irkit.trace(TEXT, "convert-elementwise-to-linalg", tool=tool and support.tool(tool))
    ops = {op.name: op for op in trace.result.walk()}
    assert "// from net.py:5" in repr(trace.lineage(ops["linalg.generic"]))
    assert "// from" not in repr(trace.lineage(ops["func.return"]))


def test_so_does_the_card_of_an_op():
    op = next(op for op in irkit.parse(TEXT).walk() if op.name == "math.tanh")
    assert "from net.py:5" in str(hover.card(None, Reference(0, 0, 0, op.name, (op,)), 1))

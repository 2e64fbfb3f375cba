import pickle
import subprocess
import sys

import pytest

import irkit
from irkit import ir


@pytest.mark.parametrize("element", ["i1", "i5", "ui8", "i32", "index", "bf16", "f32", "tf32"])
def test_a_large_constant_is_bytes_that_read_as_a_tuple(element):
    numbers = ", ".join(str(i % 3 % 2) + ".5" * ("f" in element) for i in range(200))
    module = irkit.parse(f"arith.constant dense<[{numbers}]> : tensor<200x{element}>")
    dense = module.children()[0].value
    items = tuple(dense.data)
    assert len(dense.data.raw) <= 200 * max(dense.type.element.width // 4, 1)
    assert dense.data == items and dense.data[3:9] == items[3:9] and dense.data[-2] == items[-2]
    assert ir.DenseElementsAttr(dense.type, items) is dense is pickle.loads(pickle.dumps(dense))
    assert irkit.parse(str(module)).children()[0].value is dense
    assert ir.DenseElementsAttr(dense.type, items[1:2] * 200).is_splat
    text = f"func.func @main() -> {dense.type} {{ %c = arith.constant {dense}"
    [found] = irkit.run(f"{text} return %c : {dense.type} }}").values
    assert found.tolist() == [i % 3 % 2 + 0.5 * ("f" in element) for i in range(200)]


def test_parsing_and_folding_load_no_numpy():
    program = """if True:
        import sys, irkit
        text = '''func.func @f() -> tensor<99xi8> {
          %%c = arith.constant dense<%s> : tensor<99xi8>
          %%e = tensor.cast %%c : tensor<99xi8> to tensor<99xi8>
          %%r = arith.addi %%e, %%c : tensor<99xi8>
          return %%r : tensor<99xi8>
        }''' % list(range(99))
        assert "addi" not in str(irkit.apply(text, "canonicalize"))
        assert "numpy" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", program], check=True)

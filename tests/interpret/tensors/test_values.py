import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import irkit
from irkit import ir
from irkit.interpret.machine import Machine
from irkit.interpret.tensors import Tensor, arranging


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 99), st.integers(0, 5)), max_size=40))
def test_writes_never_show_in_another_tensor(actions):
    machine = Machine(1 << 30, 1 << 30)
    known = [(Tensor.blank(ir.i32, [6]), [None] * 6)]
    for number, (action, choice, at) in enumerate(actions):
        tensor, items = known[-1] if choice < 60 else known[choice % len(known)]
        if action < 2:
            new = number if choice % 5 else None
            known.append(
                (tensor.with_item(machine, (at,), new), [*items[:at], new, *items[at + 1 :]])
            )
        elif action == 2:
            known.insert(-1, (tensor.part((slice(None, None, -1),)), items[::-1]))
        else:
            assert tensor.item(machine, (at,)) == items[at]
    assert [tensor.scalars() for tensor, _ in known] == [items for _, items in known]


@given(st.integers(0, 4), st.integers(-3, 3), st.integers(-3, 3), st.integers(0, 2))
def test_padding_with_gaps_and_negative_edges(size, low, high, gap):
    inside = [x for i in range(size) for x in [*[-1] * gap, i]][gap:]
    wide = [-1] * (6 + low) + inside + [-1] * (6 + high)
    source, machine = Tensor.of(range(size), ir.i8, [size]), Machine(1 << 30, 1 << 30)
    arguments = machine, source, Tensor.full(-1, ir.i8), [low], [high], [gap]
    if low + len(inside) + high < 0:
        with pytest.raises(irkit.Error, match="negative size"):
            arranging.pad(*arguments)
    else:
        expected = [
            inside[i] if 0 <= i < len(inside) else -1 for i in range(-low, len(wide) - 12 - low)
        ]
        assert arranging.pad(*arguments).scalars() == expected


def test_windows_are_views():
    source = Tensor(np.arange(8, dtype=np.int8), ir.i8)
    view = arranging.windows(source, [2], [2], [3]).data
    assert view.tolist() == [[0, 3], [2, 5], [4, 7]] and np.shares_memory(view, source.data)


@pytest.mark.parametrize(
    ("element", "dtype", "items"),
    [
        ("i1", bool, [True, False]),
        ("i5", np.int8, [-16, 15]),
        ("ui5", np.uint8, [31, 1]),
        ("i24", np.int32, [-(1 << 23), 1]),
        ("ui64", np.uint64, [(1 << 64) - 1, 1]),
        ("i100", object, [1 << 90, -1]),
        ("bf16", np.float32, [1.5, -np.inf]),
        ("tf32", np.float32, [1.5, -3.0]),
        ("f8E4M3FN", np.float32, [448.0, -0.5]),
        ("f128", np.float64, [0.1, 2.0]),
        ("complex<f32>", np.complex64, [1 + 2j, -3j]),
        ("complex<f16>", np.complex64, [1 + 2j, -3j]),
        ("vector<2xi8>", np.int8, [[1, 2], [3, 4]]),
    ],
)
def test_elements_survive_tensors_scalars_and_memory(element, dtype, items):
    text = f"""
    !e = {element}
    func.func @main(%t: tensor<*x!e>) -> (tensor<2x!e>, memref<2x!e>, tensor<2x!e>) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %r = tensor.cast %t : tensor<*x!e> to tensor<2x!e>
      %x = tensor.extract %r[%c0] : tensor<2x!e>
      %u = tensor.insert %x into %r[%c1] : tensor<2x!e>
      %m = builtin.unrealized_conversion_cast %r : tensor<2x!e> to memref<2x!e>
      return %r, %m, %u : tensor<2x!e>, memref<2x!e>, tensor<2x!e>
    }}"""
    given = np.array(items, dtype)
    found = irkit.run(text, "main", given).values
    assert [array.tolist() for array in found] == [items, items, [items[0]] * 2]
    assert all(x.dtype == dtype and not np.shares_memory(x, given) for x in found)


def test_results_are_the_callers_own():
    text = """func.func @main(%t: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
      %r = arith.addf %t, %t : tensor<2xf32>
      return %r, %r : tensor<2xf32>, tensor<2xf32>
    }"""
    first, second = irkit.run(text, "main", [1, 2]).values
    first += 1
    second += 2
    assert (first.tolist(), second.tolist()) == ([3, 5], [4, 6])

import numpy as np
import pytest

import irkit
from irkit.interpret import BudgetExceeded, UndefinedBehavior

PRELUDE = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %minus = arith.constant -1 : index
  %nine = arith.constant 9 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %d = tensor.cast %t : tensor<2x3xi32> to tensor<?x?xi32>
  %row = arith.constant dense<[7, 8]> : tensor<2xi32>
  %v = arith.constant dense<[7, 8]> : vector<2xi32>
  %on = arith.constant dense<[true, false]> : vector<2xi1>
  %at = arith.constant dense<[1, 9]> : vector<2xi32>
"""


def run(body, type, **options):
    text = f"""func.func private @printMemrefI32(tensor<*xi32>)
    func.func @main() -> {type} {{ {PRELUDE} {body}\n return %r : {type} }}"""
    return irkit.run(text, **options)


PAD = """%r = tensor.pad %d low[0, {}] high[0, 1] {{
  ^bb0(%i: index, %j: index):
    %x = arith.index_cast %j : index to i32
    tensor.yield %x : i32
  }} : tensor<?x?xi32> to tensor<?x{}xi32>"""
GATHER = """%i = arith.constant dense<{}> : tensor<2x1xi8>
  %r = tensor.gather %t[%i] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xi8>) -> tensor<2x2xi32>"""
SCATTER = """%i = arith.constant dense<{}> : tensor<2x2xindex>
  %r = tensor.scatter %row into %t[%i] scatter_dims([0, 1]) unique
      : (tensor<2xi32>, tensor<2x3xi32>, tensor<2x2xindex>) -> tensor<2x3xi32>"""
SLICE = "%r = tensor.extract_slice %d[1, {}] [1, %c3] [1, {}] : tensor<?x?xi32> to tensor<?xi32>"
RESHAPE = """%s = tensor.from_elements %c3, {} : tensor<2xindex>
  %r = tensor.reshape %t(%s) : (tensor<2x3xi32>, tensor<2xindex>) -> tensor<?x?xi32>"""
FORALL = """%r = scf.forall (%i) in (3) shared_outs(%out = %t) -> tensor<2x3xi32> {
    %old = tensor.extract_slice %out[0, %i] [2, 1] [1, 1] : tensor<2x3xi32> to tensor<2xi32>
    %new = arith.addi %old, %row : tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[0, %i] [2, 1] [1, 1]
          : tensor<2xi32> into tensor<2x3xi32>
    }
  }"""
LOOKUP = """%r = tensor.generate {} {{
  ^bb0(%i: index):
    %x = tensor.extract %t[%c1, %i] : tensor<2x3xi32>
    tensor.yield %x : i32
  }} : tensor<?xi32>"""


@pytest.mark.parametrize(
    ("body", "type", "expected"),
    [
        (PAD.format("%c1", 5), "tensor<?x5xi32>", [[0, 1, 2, 3, 4], [0, 4, 5, 6, 4]]),
        (GATHER.format("[[2], [0]]"), "tensor<2x2xi32>", [[3, 6], [1, 4]]),
        (SCATTER.format("[[0, 1], [1, 2]]"), "tensor<2x3xi32>", [[1, 7, 3], [4, 5, 8]]),
        (SLICE.format("%c2", "%minus"), "tensor<?xi32>", [6, 5, 4]),
        (SLICE.format("%c1", "%c0"), "tensor<?xi32>", [5, 5, 5]),
        (RESHAPE.format("%c2"), "tensor<?x?xi32>", [[1, 2], [3, 4], [5, 6]]),
        (FORALL, "tensor<2x3xi32>", [[8, 9, 10], [12, 13, 14]]),
        (LOOKUP.format("%c2"), "tensor<?xi32>", [4, 5]),
        (
            """%e = tensor.empty(%c1) : tensor<?xi32>
            %r = tensor.concat dim(0) %row, %e : (tensor<2xi32>, tensor<?xi32>) -> tensor<?xi32>""",
            "tensor<?xi32>",
            [7, 8, None],
        ),
        (
            """%s = tensor.splat %nine[%c1, %c1] : tensor<?x?xi32>
            %no = arith.constant false
            %r = arith.select %no, %d, %s : tensor<?x?xi32>""",
            "tensor<?x?xi32>",
            [[9]],
        ),
        (
            """%f = arith.constant dense<[1.0, -2.0]> : tensor<2xbf16>
            %r = tensor.bitcast %f : tensor<2xbf16> to tensor<2xui16>""",
            "tensor<2xui16>",
            [0x3F80, 0xC000],
        ),
        (
            "%r = vector.transfer_read %d[%c1, %c2], %nine : tensor<?x?xi32>, vector<2xi32>",
            "vector<2xi32>",
            [6, 9],
        ),
        (
            "%r = vector.transfer_write %v, %d[%c0, %c2] : vector<2xi32>, tensor<?x?xi32>",
            "tensor<?x?xi32>",
            [[1, 2, 7], [4, 5, 6]],
        ),
        (
            """%r = vector.gather %t[%c1, %c0][%at], %on, %v
                : tensor<2x3xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>""",
            "vector<2xi32>",
            [5, 8],
        ),
        (
            """%r = vector.scatter %t[%c1, %c0][%at], %on, %v
                : tensor<2x3xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> -> tensor<2x3xi32>""",
            "tensor<2x3xi32>",
            [[1, 2, 3], [4, 7, 6]],
        ),
    ],
)
def test_results(body, type, expected):
    assert run(body, type).values[0].tolist() == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (PAD.format("%c2", 5), r"'tensor.pad' op gives shape \[2, 6\]"),
        (PAD.format("%minus", "?"), "negative amount -1"),
        (GATHER.format("[[3], [0]]"), r"out of bounds: index \[0, 3\]"),
        (SCATTER.format("[[0, 1], [0, 1]]"), "equal coordinates"),
        (SLICE.format("%c1", "%c1"), "offset 1, size 3 and stride 1 along dimension 1"),
        (RESHAPE.format("%c3"), r"reshapes \[2, 3\] to \[3, 3\]"),
        ("%n = arith.constant 4 : index " + LOOKUP.format("%n"), "'tensor.extract' op is out of"),
        ("tensor.extract %t[%c0, %minus] : tensor<2x3xi32>", "out of bounds"),
        ("tensor.empty(%minus) : tensor<?xi32>", "negative size"),
        ("tensor.dim %d, %c2 : tensor<?x?xi32>", "asks for dimension 2"),
        ("tensor.cast %d : tensor<?x?xi32> to tensor<3x?xi32>", r"gives shape \[2, 3\]"),
        (
            "%s = tensor.splat %nine[%c1, %c3] : tensor<?x?xi32> arith.addi %s, %d : tensor<?x?xi32>",
            r"different shapes: \[1, 3\] and \[2, 3\]",
        ),
        (
            "tensor.insert_slice %d into %d[0, 0] [%c1, %c3] [1, 1] "
            ": tensor<?x?xi32> into tensor<?x?xi32>",
            r"inserts shape \[2, 3\] into a slice of shape \[1, 3\]",
        ),
    ],
)
def test_undefined_behavior(body, message):
    with pytest.raises(UndefinedBehavior, match=message):
        run(body.replace("%r =", "") + "\n%r = arith.constant true", "i1")


def test_poison_names_the_empty_tensor_that_it_is_from():
    body = """%innocent = tensor.empty() : tensor<2xi32>
      %guilty = tensor.empty() : tensor<2xi32>
      %full = linalg.fill ins(%nine : i32) outs(%innocent : tensor<2xi32>) -> tensor<2xi32>
      %sum = arith.addi %full, %guilty : tensor<2xi32>
      %r = tensor.extract %sum[%c0] : tensor<2xi32>
      vector.print %r : i32"""
    with pytest.raises(UndefinedBehavior, match="never written") as caught:
        run(body, "i32")
    assert "%guilty" in str(caught.value) and "%innocent" not in str(caught.value)


def test_the_runner_prints_tensors():
    body = """%r = tensor.cast %t : tensor<2x3xi32> to tensor<*xi32>
      call @printMemrefI32(%r) : (tensor<*xi32>) -> ()"""
    output = run(body, "tensor<*xi32>").output
    assert output.endswith(
        "sizes = [2, 3] strides = [3, 1] data = \n[[1,   2,   3], \n [4,   5,   6]]\n"
    )


LOOP = """%n = arith.constant {} : index
  %start = tensor.splat %nine : tensor<1000x1000xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %start) -> tensor<1000x1000xi32> {{
    {}
    scf.yield %b : tensor<1000x1000xi32>
  }}"""


def test_a_loop_of_writes_does_not_copy():
    body = """%x = tensor.extract %a[%i, %i] : tensor<1000x1000xi32>
      %c = tensor.insert %x into %a[%c0, %c0] : tensor<1000x1000xi32>
      %b = tensor.insert_slice %row into %c[%i, 0] [1, 2] [1, 1]
          : tensor<2xi32> into tensor<1000x1000xi32>"""
    [found] = run(LOOP.format(1000, body), "tensor<1000x1000xi32>", max_steps=100_000).values
    assert (found[1:, :3] == [7, 8, 9]).all()


def test_a_runaway_loop_of_large_ops_ends():
    body = "%b = arith.addi %a, %a : tensor<1000x1000xi32>"
    with pytest.raises(BudgetExceeded, match="steps"):
        run(LOOP.format(1 << 60, body), "tensor<1000x1000xi32>", max_steps=100_000)


@pytest.mark.parametrize(("m", "r"), [(2, 3), (4, 3), (2, 5)])
def test_the_winograd_steps_make_a_convolution(m, r):
    n, size = m + r - 1, 2 * m + r - 1
    text = f"""
    !image = tensor<1x{size}x{size}x1xf64>
    !filter = tensor<1x{r}x{r}x1xf64>
    !weights = tensor<{n}x{n}x1x1xf64>
    !tiles = tensor<{n}x{n}x2x2x1x1xf64>
    !out = tensor<1x{2 * m}x{2 * m}x1xf64>
    func.func @main(%x: !image, %w: !filter, %out: !out) -> (!out, !out) {{
      %e = tensor.empty() : !weights
      %f = tensor.empty() : !tiles
      %a = linalg.winograd_filter_transform fmr(F_{m}_{r})
          ins(%w : !filter) outs(%e : !weights) -> !weights
      %b = linalg.winograd_input_transform fmr(F_{m}_{r})
          ins(%x : !image) outs(%f : !tiles) -> !tiles
      %c = linalg.broadcast ins(%a : !weights) outs(%f : !tiles) dimensions = [2, 3]
      %d = arith.mulf %b, %c : !tiles
      %r = linalg.winograd_output_transform fmr(F_{m}_{r})
          ins(%d : !tiles) outs(%out : !out) -> !out
      %s = linalg.conv_2d_nhwc_fhwc ins(%x, %w : !image, !filter) outs(%out : !out) -> !out
      return %r, %s : !out, !out
    }}"""
    arrays = [np.random.default_rng(k).random((1, k, k, 1)) for k in (size, r, 2 * m)]
    np.testing.assert_allclose(*irkit.run(text, "main", *arrays).values)


def test_softmax_in_place():
    text = """func.func @main(%m: memref<3x2xf32>) {
      linalg.softmax dimension(0) ins(%m : memref<3x2xf32>) outs(%m : memref<3x2xf32>)
      return
    }"""
    array = np.array([[1000, 0], [1001, 1], [1002, 2]], np.float32)
    irkit.run(text, "main", array)
    np.testing.assert_allclose(array.T, [np.exp([0, 1, 2]) / np.exp([0, 1, 2]).sum()] * 2, 1e-6)

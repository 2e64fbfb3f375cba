"""Passing values in and out, from Python and from the command line."""

import numpy as np
import pytest

import irkit
from interpret.test_semantics_native import TO_LLVM, mlir_opt
from irkit.cli import run as command


def identity(type):
    return f"func.func @f(%x: {type}) -> {type} {{ return %x : {type} }}"


def doubling(type, element="f32"):
    return f"""func.func @f(%m: {type}, %k: index) -> ({type}, index) {{
      affine.for %i = 0 to 2 {{
        affine.for %j = 0 to 3 {{
          %x = affine.load %m[%i, %j] : {type}
          %y = arith.addf %x, %x : {element}
          affine.store %y, %m[%i, %j] : {type}
        }}
      }}
      return %m, %k : {type}, index
    }}"""


@pytest.mark.parametrize(
    ("type", "given", "returned"),
    [
        ("i1", True, True),
        ("i8", 255, -1),
        ("ui8", 255, 255),
        ("i128", 2**100, 2**100),
        ("index", np.int64(-3), -3),
        ("f16", 0.1, 0.0999755859375),
        ("f32", 2**24 + 1, 2.0**24),
        ("!llvm.struct<(i32, f64)>", (1, 2.5), (1, 2.5)),
    ],
)
def test_scalars(type, given, returned):
    assert repr(irkit.run(identity(type), "f", given).values) == repr((returned,))


@pytest.mark.parametrize(
    ("type", "array"),
    [
        ("vector<2x2xi1>", np.eye(2, dtype=bool)),
        ("vector<f64>", np.array(1.5)),
        ("tensor<?x2xindex>", np.arange(6).reshape(3, 2)),
        ("memref<2xi1>", np.array([True, False])),
        ("memref<i32>", np.array(4, np.int32)),
        ("memref<0x3xf32>", np.zeros((0, 3), np.float32)),
        ("memref<*xi16>", np.ones((1, 2, 3), np.int16)),
        ("memref<2xi5>", np.array([-16, 15], np.int8)),
        ("memref<2xvector<3xf32>>", np.arange(6, dtype=np.float32).reshape(2, 3)),
    ],
)
def test_arrays(type, array):
    (returned,) = irkit.run(identity(type), "f", array).values
    np.testing.assert_array_equal(returned, array, strict=True)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("type", "element"),
    [
        ("memref<?x3xf32>", "f32"),
        ("memref<2x3xbf16>", "bf16"),
        ("memref<2x3xf32, strided<[?, 2], offset: 5>>", "f32"),
    ],
)
def test_an_array_is_written_in_place(type, element, order):
    array = np.array([[1, 2, 3], [4, 5, 6]], np.float32, order=order)
    irkit.run(doubling(type, element), "f", array, 0)
    assert array.tolist() == [[2, 4, 6], [8, 10, 12]]


def test_a_read_only_array_is_not_written():
    array = np.ones((2, 3), np.float32)
    array.flags.writeable = False
    with pytest.raises(irkit.Error, match="constant memory"):
        irkit.run(doubling("memref<2x3xf32>"), "f", array, 0)


@pytest.mark.parametrize("type", ["memref<2xf32>", "memref<2xbf16>"])
def test_a_function_may_free_its_argument(type):
    text = f"func.func @f(%m: {type}) {{ memref.dealloc %m : {type} return }}"
    assert irkit.run(text, "f", np.ones(2, np.float32)).values == ()


def test_poison_comes_back_as_none_or_masked():
    text = """func.func @f(%v: vector<1xi8>) -> (i8, vector<2xi8>) {
      %p = ub.poison : i8
      %r = vector.shuffle %v, %v [0, -1] : vector<1xi8>, vector<1xi8>
      return %p, %r : i8, vector<2xi8>
    }"""
    scalar, vector = irkit.run(text, "f", [7]).values
    assert (scalar, vector.tolist()) == (None, [7, None])


def test_affine_apply_on_a_tensor_of_unknown_size():
    text = """func.func @f(%t: tensor<?xindex>) -> tensor<?xindex> {
      %r = affine.apply affine_map<(d0) -> (d0 mod 4)>(%t) : tensor<?xindex>
      return %r : tensor<?xindex>
    }"""
    assert irkit.run(text, "f", [-7, 0, 7]).values[0].tolist() == [1, 0, 3]


@pytest.mark.parametrize(
    "flags", [TO_LLVM, ["--lower-affine", "--convert-func-to-llvm=use-bare-ptr-memref-call-conv"]]
)
def test_the_same_arguments_serve_after_lowering(flags):
    text, array = doubling("memref<2x3xf32>"), np.ones((2, 3), np.float32)
    signature = irkit.parse(text).children()[0].signature
    returned, k = irkit.run(mlir_opt(text, *flags), "f", array, 5, signature=signature).values
    assert (returned.tolist(), array.tolist(), k) == ([[2] * 3] * 2, [[2] * 3] * 2, 5)


@pytest.mark.parametrize(
    ("type", "arguments", "message"),
    [
        ("i8", [], "takes 1 argument, but got 0"),
        ("i8", [256], "argument 1 does not fit in 'i8'"),
        ("i8", [1.5], "must be an integer"),
        ("f32", ["1"], "must be a number"),
        ("memref<2xf32>", [np.zeros(2)], "must have dtype float32 for .*, not float64"),
        ("memref<2xf64>", [np.zeros(3)], r"has shape \(3,\)"),
        ("vector<2x2xi8>", [[[1], [2, 3]]], "must be an integer"),
        ("memref<2xf32>", [None], "must be a number"),
    ],
)
def test_wrong_arguments(type, arguments, message):
    with pytest.raises(irkit.Error, match=message):
        irkit.run(identity(type), "f", *arguments)


def test_a_missing_entry_lists_the_functions():
    with pytest.raises(irkit.Error, match=r"no function @main .* defines @f"):
        irkit.run(identity("i8"))


@pytest.mark.parametrize(
    ("arguments", "status", "printed"),
    [
        ("FILE -e f [[1,2,3],[4,5,6]] -3", 0, "[[2.0, 4.0, 6.0], [8.0, 10.0, 12.0]]\n-3\n"),
        ("-e=f FILE [[1,2,3],[4,5,6]] 0x10 --max-steps 5", 1, "budget of 5 steps"),
        ("FILE -e f nonsense", 1, "expected a number"),
        ("FILE --fast", 1, "unknown flag --fast"),
    ],
)
def test_command(arguments, status, printed, tmp_path, capsys):
    path = tmp_path / "input.mlir"
    path.write_text(doubling("memref<2x3xf32>"))
    assert command.main([str(path) if a == "FILE" else a for a in arguments.split()]) == status
    assert printed in capsys.readouterr()[status]


def test_global_constructors_and_destructors_run_around_the_entry():
    functions = "".join(
        f'llvm.func @{name}() {{ vector.print str "{name} " llvm.return }}\n'
        for name in ("early", "late", "main")
    )
    order = "= [@late, @early], priorities = [2 : i32, 1 : i32], data = [#llvm.zero, #llvm.zero]"
    text = f"{functions}llvm.mlir.global_ctors ctors {order}\nllvm.mlir.global_dtors dtors {order}"
    assert irkit.run(text).output.split() == ["early", "late", "main", "late", "early"]


@pytest.mark.parametrize("type", ["tensor<2x3xf32>", "tensor<?x3xf32>", "tensor<f32>"])
def test_a_signature_on_tensors_serves_down_to_llvm(type):
    module = irkit.parse(f"""func.func @f(%x: {type}, %n: i32) -> ({type}, i32) {{
      %y = arith.addf %x, %x : {type}
      return %y, %n : {type}, i32 }}""")
    lowered = irkit.apply(
        module,
        """convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries},
        convert-linalg-to-loops,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts""",
    )
    x = np.array([[1, 2, 3], [4, 5, 6]] if "x" in type else 1, np.float32)
    given, signature = x.copy(), next(iter(module.children())).signature
    doubled, n = irkit.run(lowered, "f", given, 7, signature=signature).values
    assert np.array_equal(doubled, 2 * x) and n == 7
    assert np.array_equal(given, x)

"""Shrinking a module while a predicate holds."""

import sys

import pytest

import irkit
import planted
import support
from irkit.cli.main import main
from irkit.dialects import arith


def names(module):
    return [op.name for op in module.walk()]


def reduce(module, predicate):
    return irkit.reduce(module, predicate, progress=False)


def broken(op: arith.SubI, rewriter):
    raise KeyError("no such operand")


def test_a_wrong_result_reduces_to_a_few_ops():
    module = irkit.parse(planted.haystack())
    before = str(module)
    with planted.pattern(planted.shift_for_divide):
        small = reduce(module, irkit.changes_result("lower-affine,canonicalize"))
        assert irkit.blame(small, "canonicalize").pattern == "shift_for_divide"
    assert len(small.walk()) < 15 and str(module) == before


def test_functions_go_as_soon_as_their_calls_have():
    module, sizes = irkit.parse(planted.haystack(64)), []

    def calls_the_seventh(candidate):
        sizes.append(len(candidate.walk()))
        return "call @f7(" in str(candidate)

    assert names(reduce(module, calls_the_seventh)).count("func.func") == 2
    assert sum(sizes) < 10 * sizes[0]


def test_a_crash_reduces_to_its_op():
    with planted.pattern(broken):
        small = reduce(planted.haystack(3), irkit.fails("canonicalize", message="broken"))
        assert not irkit.fails("canonicalize", message="other words")(small)
    assert set(names(small)) <= {
        "builtin.module",
        "func.func",
        "func.return",
        "arith.subi",
        "arith.constant",
    }
    assert len(small.walk()) <= 5


@pytest.mark.parametrize(
    ("pipeline", "wanted"),
    [
        ("", "affine.load"),
        ("lower-affine,convert-scf-to-cf", "arith.subi"),
        ("lower-affine,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts", "llvm.sdiv"),
    ],
)
def test_every_candidate_is_valid_and_is_the_predicate_s_own(pipeline, wanted):
    def holds(module):
        try:
            module.verify()
        except irkit.Error as error:
            pytest.fail(str(error))
        found = wanted in names(module)
        for op in module.children():
            op.erase()
        return found

    small = reduce(irkit.apply(planted.haystack(2), pipeline), holds)
    assert wanted in names(small) and len(small.walk()) <= 6


def test_ops_of_unknown_dialects():
    text = """func.func @f(%a: !my.t) -> !my.t {
      %b = "my.noise"(%a) : (!my.t) -> !my.u
      %c = "my.wrap"() ({
        %d = "my.needle"(%b) : (!my.u) -> !my.t
        "my.yield"(%d) : (!my.t) -> ()
      }) : () -> !my.t
      return %c : !my.t }"""
    small = reduce(text, lambda module: "my.needle" in names(module))
    assert names(small) == ["builtin.module", "func.func", "my.needle", "func.return"]


def test_the_predicate_must_hold_at_first():
    with pytest.raises(irkit.Error, match="does not hold"):
        reduce(planted.haystack(1), irkit.changes_result("canonicalize"))
    with pytest.raises(irkit.Error, match="does not refer"):
        irkit.fails("canonicalise")


def test_progress_and_interrupts(capsys):
    seen = []

    def holds(module):
        if len(seen) == 6:
            raise KeyboardInterrupt
        return "arith.divsi" in names(module)

    small = irkit.reduce(planted.haystack(3), holds, progress=seen.append)
    assert (
        seen[-1].state == "Interrupted" and seen[-1].ops == len(small.walk()) < seen[0].original_ops
    )
    irkit.reduce(small, lambda module: True)
    assert capsys.readouterr().err.startswith(f"Reduced: {len(small.walk())} ops to 1 in")


def test_a_tool_s_failure():
    tool = support.tool("mlir-opt-22")
    with pytest.raises(irkit.Error, match="no-such-pass"):
        irkit.fails("no-such-pass", tool)
    text = """func.func @f(%t: tensor<2xf32>, %x: f32) -> f32 {
      %i = arith.constant 0 : index
      %y = math.sqrt %x : f32
      %u = tensor.insert %y into %t[%i] : tensor<2xf32>
      %v = math.exp %u : tensor<2xf32>
      %r = tensor.extract %v[%i] : tensor<2xf32>
      return %r : f32 }"""
    small = reduce(text, irkit.fails("one-shot-bufferize", tool, message="not bufferized"))
    assert "math.exp" in names(small) and "math.sqrt" not in names(small)


def test_the_command(tmp_path, capsys):
    (file := tmp_path / "big.mlir").write_text(planted.haystack(2))
    output = tmp_path / "small.mlir"
    with planted.pattern(broken):
        assert main(["reduce", str(file), "--canonicalize", "-o", str(output)]) == 0
    assert "Keeping the failure: KeyError" in capsys.readouterr().err
    assert "arith.subi" in names(irkit.load(output)) and len(irkit.load(output).walk()) <= 5
    assert main(["reduce", str(file), "--canonicalize"]) == 1
    assert "nothing to keep" in capsys.readouterr().err
    grep = (
        f"{sys.executable} -S -c \"import sys; sys.exit('divsi' not in open(sys.argv[1]).read())\""
    )
    assert main(["reduce", str(file), "--test", grep, "-o", str(output)]) == 0
    assert "arith.divsi" in names(irkit.load(output)) and len(irkit.load(output).walk()) <= 5

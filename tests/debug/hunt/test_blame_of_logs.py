"""Blame of a trace that is already made."""

import pytest

import irkit
import support

QUARTER = """module {
  func.func @main(%x: i32) -> i32 {
    %n = arith.constant 4 : i32
    %r = arith.divsi %x, %n : i32
    return %r : i32
  }
}"""
SHIFT = QUARTER.replace("divsi", "shrsi").replace("constant 4", "constant 2")


def log_of(folder, *dumps):
    text = "".join(f"// -----// IR Dump {head} //----- //\n{body}\n\n" for head, body in dumps)
    (folder / "run.log").write_text(text)
    return irkit.load_dump(folder / "run.log")


def around(name, before, after):
    return (f"Before P ({name})", before), (f"After P ({name})", after)


def test_a_log_names_the_pass_and_the_first_wrong_value(tmp_path):
    passes = *around("tidy", QUARTER, QUARTER), *around("shift", QUARTER, SHIFT)
    found = irkit.blame(log_of(tmp_path, *passes, *around("last", SHIFT, SHIFT)), args=(-1,))
    assert (found.kind, found.pass_name, found.pattern) == ("result", "shift", None)
    assert (found.expected.values, found.actual.values) == ((0,), (-1,))
    assert found.first_difference.after.name == "arith.shrsi"


def test_the_first_difference_has_the_names_of_the_diff(tmp_path):
    renamed = SHIFT.replace("%r", "%shifted")
    found = irkit.blame(log_of(tmp_path, *around("shift", QUARTER, renamed)), args=(-1,))
    removed, added = found.first_difference.lines
    assert removed.startswith("%shifted = arith.divsi") and added.startswith("%shifted = arith.shr")
    assert removed in str(found.diff)


def test_a_right_log_and_a_right_trace_are_clean(tmp_path):
    assert irkit.blame(log_of(tmp_path, *around("tidy", QUARTER, QUARTER))) is None
    assert irkit.blame(irkit.trace(QUARTER, "convert-to-llvm")) is None


def test_a_pass_that_failed_in_a_log_is_named(tmp_path):
    dumps = ("Before P (shift)", QUARTER), ("After P Failed (shift)", QUARTER)
    found = irkit.blame(log_of(tmp_path, *dumps))
    assert (found.kind, found.pass_name) == ("error", "shift")


@pytest.mark.parametrize("side", ["Before", "After"])
def test_a_log_that_lacks_some_ir_gets_no_verdict(side, tmp_path):
    log = log_of(tmp_path, (f"{side} P (tidy)", QUARTER), (f"{side} P (shift)", SHIFT))
    with pytest.raises(irkit.Error, match=r"(?s)does not hold all the IR.*-before-all"):
        irkit.blame(log)


def test_the_trace_of_a_tool_is_judged_too():
    text = QUARTER.replace("%n = arith.constant 4 : i32", "%n = arith.constant 1 : i32")
    assert irkit.blame(irkit.trace(text, "canonicalize", tool=support.tool("mlir-opt-22"))) is None

"""What is saved of a trace, and its limits, without a browser."""

import gzip
import json
from base64 import b64decode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from debug.trace.test_trace import MATMUL
from irkit.debug.diffing.diff import Lens
from irkit.debug.diffing.excerpt import excerpt
from irkit.debug.trace.journal import history
from irkit_widgets.base.assets import lab_sheets
from irkit_widgets.stepper import Stepper, saved_output
from widgets.long_log import long_log
from widgets.test_stepper import TO_LLVM, chain

PROGRAM = f"""
func.func private @unused()
{MATMUL}
func.func private @twice(%x: i32) -> i32 {{
  %y = arith.addi %x, %x : i32
  return %y : i32
}}
func.func @heap(%x: i32, %c: i1) -> i32 {{
  %m = memref.alloc() : memref<i32>
  %true = arith.constant true
  %r = scf.if %true -> i32 {{
    %t = func.call @twice(%x) : (i32) -> i32
    scf.yield %t : i32
  }} else {{
    scf.yield %x : i32
  }}
  memref.store %r, %m[] : memref<i32>
  memref.dealloc %m : memref<i32>
  return %r : i32
}}
"""
PASSES = [*dict.fromkeys(TO_LLVM.split(",")), "inline", "symbol-dce", "loop-invariant-code-motion"]


def unpacked(saved):
    return json.loads(gzip.decompress(b64decode(saved["stepper"])))


def lines_of(saved, number):
    """A listing, read as `saved_format.js` says."""
    listing, lines = saved["listings"][number], []
    base = [] if listing["base"] is None else lines_of(saved, listing["base"])
    for piece in listing["pieces"]:
        if len(piece) == 2:
            lines.append((text_of(saved, piece[0]), piece[1]))
        else:
            lines += [(text, owner + piece[2]) for text, owner in base[piece[0] : piece[1]]]
    return lines


def text_of(saved, row):
    return "".join(text for style, text in saved["rows"][row][0] if style != "part")


def unfolded(saved, step):
    lines, listing = [], lines_of(saved, step["listing"])
    for row, owner, *hidden in step["entries"]:
        if not hidden and saved["rows"][row][1] != "-":
            lines.append((text_of(saved, row), owner))
        for start, end in hidden[0] if hidden else ():
            lines += [(text[step["margin"] :], owner) for text, owner in listing[start:end]]
    return lines


@settings(max_examples=12)
@given(st.lists(st.sampled_from(PASSES), min_size=1, max_size=5), st.booleans())
def test_every_step_has_the_ir_that_the_trace_has(passes, has_gaps):
    trace = irkit.trace(PROGRAM, ",".join(passes))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(history, "_MANY_NODES", 5 if has_gaps else 1000)
        saved = unpacked(Stepper(trace).saved())
    for run, steps in zip(trace.passes, saved["traces"][0]["steps"], strict=True):
        for step, kept in zip([run, *run.rewrites], steps, strict=True):
            with step.peek(True) as (ops, names):
                printed, _ = excerpt([next(iter(ops.values()))], names)
            owners = [node.id for node in printed.owners]
            assert lines_of(saved, kept["listing"]) == list(zip(printed.lines, owners, strict=True))
            diff = [(x.text, x.owner) for x in step.diff_through(Lens()) if x.sign != "-"]
            assert unfolded(saved, kept) == diff or not step.changed


def test_a_log_unfolds_to_its_dumps(tmp_path):
    (log := tmp_path / "passes.log").write_text(long_log(12))
    trace = irkit.load_dump(log)
    saved = unpacked(Stepper(trace).saved())
    for run, [kept] in zip(trace.passes, saved["traces"][0]["steps"], strict=True):
        assert unfolded(saved, kept) == [(x.text, x.owner) for x in run.diff if x.sign != "-"]


def test_past_each_limit_it_keeps_less_and_says_so(monkeypatch):
    stepper = Stepper(irkit.trace(MATMUL, TO_LLVM))
    stepper.flag(2, [1])
    assert stepper.saved().keys() == {"version", "stepper"}

    monkeypatch.setattr(saved_output, "LIMITS", saved_output.LIMITS._replace(steps=10))
    saved = stepper.saved()
    assert "steps by pass" in saved["note"] and "10 steps" in saved["note"]
    [trace] = unpacked(saved)["traces"]
    assert [[x["rewrite"] for x in run[1:]] for run in trace["steps"]] == [[], [], [1], [], [], []]
    assert trace["steps"][2][1]["isFlagged"] and unpacked(saved)["opening"]["place"] == [2, 1]

    monkeypatch.setattr(saved_output, "MAX_BYTES", 2000)
    assert "does not step: it is past the limit of 2 kB" in stepper.saved()["note"]


def test_a_large_trace_is_refused_before_any_work(monkeypatch):
    stepper = Stepper(irkit.trace(chain(1600), "canonicalize"))
    monkeypatch.setattr(saved_output, "Recording", None)
    assert "past the limit of 3,000 ops" in stepper.saved()["note"]


def test_the_extension_has_the_style_sheets_of_the_stepper():
    for sheet, text in lab_sheets().items():
        assert sheet.read_text() == text, "run python -m irkit_widgets.base.assets"

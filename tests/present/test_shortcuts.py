"""What the views work out piecemeal, or for a few lines, is what the whole would give."""

import re
from functools import cache

from hypothesis import given
from hypothesis import strategies as st

import irkit
from fuzzing import samples
from irkit import ir
from irkit.ir.source import LINE_END
from irkit.present.numbering import LazyNames
from irkit.present.written import Written
from irkit.text.write import naming
from irkit_widgets.listing import preview

DEFAULT_COMES_LAST = """func.func @f(%i: index) -> i8 {
  %r = scf.index_switch %i -> i8
  case 2 {
    %two = arith.constant 2 : i8
    scf.yield %two : i8
  }
  default {
    %six = arith.constant 6 : i8
    scf.yield %six : i8
  }
  return %r : i8
}"""


@cache
def nested_texts():
    texts = [text for case in samples._cases() for text in case]
    return [text for text in texts if text.count("{\n") > 1 and not irkit.diagnose(text)]


texts = st.just(DEFAULT_COMES_LAST) | st.deferred(lambda: st.sampled_from(nested_texts()))


@given(texts, st.randoms(use_true_random=True))
def test_names_may_be_asked_for_in_any_order(text, random):
    module = irkit.parse(text)
    names, whole = LazyNames(module), naming.number(module)
    assert {key: names[key] for key in random.sample(list(whole), len(whole))} == whole


@given(texts, st.integers(0, 2))
def test_a_preview_is_the_start_of_the_text(text, place):
    op = irkit.parse(text).walk()[:3][place - 1]
    lines = op.to_text(**preview.OPTIONS._asdict()).split("\n")
    assert preview.first_lines(op) == lines[: preview._LINES]


def written_starts(module, source, lines):
    """The line of every op that is written out, and of every label."""
    starts, previous = {}, 0
    for op in sorted(module.walk(), key=lambda op: op._offset):
        line = source.position(op._offset)[0] - source.first_line
        line -= line > 0 and lines[line - 1].endswith("=")
        if op.parent in (None, module) or op._offset != op.parent._offset:
            starts[op] = line
            labels = [n for n in range(previous + 1, line + 1) if re.match(r"\s*\^", lines[n])]
            if labels and op.prev is None:
                starts[op.block] = labels[-1]
            previous = line
    return starts


@given(texts, st.sampled_from(["\n", "\r\n", "\r"]), st.randoms(use_true_random=True))
def test_ops_are_found_on_the_lines_where_they_were_written(text, line_end, random):
    text = re.sub(r"(?m)(?<=^  %\w =) ", lambda _: random.choice(" \n"), text)
    text = re.sub("\n", lambda _: random.choice([" ", line_end, line_end, line_end * 2]), text)
    if irkit.diagnose(text):  # the syntax of unknown ops ends with the line
        return
    module, source, lines = irkit.parse(text), ir.Source(text, "", 2), LINE_END.split(text.rstrip())
    written, starts = Written(module, source, lines), written_starts(module, source, lines)
    for op in module.walk():
        for owner in op, *[block for region in op.regions for block in region]:
            assert written._start(owner) == starts.get(owner)
    for line in range(len(lines)):
        here = [owner for owner, start in starts.items() if start == line]
        ops = [owner for owner in here if isinstance(owner, ir.Op)]
        assert written.op_at(line) is next(iter([*ops[module in ops :], *ops]), None)
        assert written._labelled(line) is next((x for x in here if x not in ops), None)

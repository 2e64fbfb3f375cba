"""The static forms of views, which notebooks keep."""

import re

from hypothesis import given
from hypothesis import strategies as st

import irkit
import planted
from irkit_widgets.base import static
from irkit_widgets.listing import ListingView
from irkit_widgets.stepper import Stepper


def listed(size, wrong):
    source = irkit.ir.Source("\n".join([f"line_{n}" for n in range(1, size + 1)]), "<cell>")
    diagnostics = [irkit.Diagnostic(f"fault_{n}") for n in sorted(wrong)]
    for diagnostic, line in zip(diagnostics, sorted(wrong), strict=True):
        diagnostic.source, diagnostic.line, diagnostic.column = source, line, 1
    return ListingView.of_source(source, diagnostics).fallbacks()


@given(st.sets(st.integers(1, 400), max_size=30))
def test_every_error_is_under_its_line_and_the_other_lines_are_counted(wrong):
    text = listed(400, wrong)["text/plain"]
    pairs = re.findall(r"line_(\d+)\n *\^+\n *error: fault_(\d+)", text)
    assert pairs == [(str(n), str(n)) for n in sorted(wrong)]
    left_out = sum(map(int, re.findall(r"(\d+) more line", text)))
    assert left_out + text.count("line_") == 400


def test_a_flood_of_errors_is_cut_and_says_so(monkeypatch):
    monkeypatch.setattr(static, "MAX_MESSAGES", 100)
    html = listed(400, range(1, 401))["text/html"]
    assert html.count("fault_") == 100 and "300 more messages" in html


def test_a_stepper_keeps_every_error_of_a_pass():
    def grumble(module):
        raise irkit.Error(*[irkit.Diagnostic(f"fault_{n}") for n in range(130)])

    with planted.defined_pass(grumble):
        stepper = Stepper(irkit.trace("", "grumble"))
    assert stepper.fallbacks()["text/plain"].count("fault_") == 130
    assert "and 80 more" in str(stepper._shown["diagnostics"][-1])

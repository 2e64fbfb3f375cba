from pathlib import Path

import pytest

import irkit
from irkit.debug.diffing import piecemeal
from irkit.support.errands import Errand, finish
from irkit.text.write import naming
from irkit.text.write.layout import lay_out
from irkit.text.write.printer import PrintOptions

FILES = sorted((Path(__file__).parents[2] / "ir_files").rglob("*.mlir"))
FORMS = [PrintOptions(), PrintOptions(True, True), PrintOptions(False, True, local_scope=True)]


def modules():
    for text in (part for file in FILES for part in file.read_text().split("// -----")[:5]):
        try:
            yield irkit.parse(text)
        except irkit.Error:
            continue


@pytest.mark.filterwarnings("ignore:(?s).*unknown op")
def test_pausing_changes_no_line(monkeypatch):
    monkeypatch.setattr(piecemeal, "_LINES_AT_ONCE", 3)
    roots = [op for module in modules() for op in (module, *module.children()[-1:])]
    assert len(roots) > 100
    for op, options in ((op, options) for op in roots for options in FORMS):
        names = naming.number(naming.scope_of(op), options.generic)
        assert finish(piecemeal.laying_out(op, options, names)) == lay_out(op, options, names)


def test_an_errand_goes_on_unless_it_raised():
    said = []

    def work():
        for step in "abc":
            said.append(step)
            if len(said) == 3:
                raise KeyboardInterrupt
            yield
        return "done"

    errand = Errand(work)
    next(errand.turns()), next(errand.turns())
    with pytest.raises(KeyboardInterrupt):
        errand.result()
    assert [errand.result(), errand.result(), "".join(said)] == ["done", "done", "abcabc"]

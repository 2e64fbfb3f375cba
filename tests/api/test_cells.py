"""Running a cell again leaves exactly what it now says."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import irkit
from irkit.ir import registry, tables
from irkit.rewrite.passes import pass_names

PRELUDE = """
import irkit
from irkit import ir
from irkit.define import Invalid, Pure, T, Value, operand, returns
from irkit.dialects import arith
from irkit.interpret import scalar
from irkit.rewrite import define_pass, folds, simplify
"""
FAMILY = """
class Unary(Pure):
    input: Value = operand(T)
    result: Value = returns(T)
    syntax = "$input attr-dict `:` type($result)"
"""
FLIP = 'class Flip(Unary, name="cells.flip"): pass\n'
FOLD = """
@folds.add
def undo(op: Unary):
    return op.input.op.input if isinstance(op.input.op, Unary) else None
"""
TEXT = """func.func @main(%x: i8) -> i8 {
  %a = cells.flip %x : i8
  %b = cells.flip %a : i8
  return %b : i8
}"""


@pytest.fixture
def run():
    """Runs code as the cell of that name, or as a cell of a batch run."""
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    since = registry.version()

    def run(code, cell=None):
        shell.run_cell(code, store_history=True, cell_id=cell).raise_error()

    run.names = shell.user_ns
    run(PRELUDE, "imports")
    yield run
    for table in list(tables._edited.values()):
        if table.edited_at > since:
            table.retract(lambda entry: isinstance(entry.author, tables.Cell))
    InteractiveShell.clear_instance()
    shell.cleanup()


def flips(module):
    return str(irkit.apply(module, "canonicalize")).count("cells.flip")


@pytest.mark.parametrize("cell", ["ops", None])
def test_a_renamed_op_is_unknown(run, cell):
    run(FAMILY + FLIP, cell)
    module = irkit.parse(TEXT)
    run(FAMILY + FLIP.replace("cells.flip", "cells.invert"), cell)
    assert registry.find_op("cells.flip") is None
    assert not any(each.walk()[2].is_registered for each in (module, irkit.parse(TEXT)))
    run(FAMILY + FLIP, cell)
    assert module.walk()[2].is_registered and registry.find_op("cells.invert") is None


@pytest.mark.parametrize("cell", ["ops", None])
def test_a_removed_fold_and_removed_semantics_are_gone(run, cell):
    run(FAMILY + FLIP + FOLD.replace("op: Unary", "op: Flip") + "scalar(Flip)(lambda x: ~x)", cell)
    assert flips(TEXT) == 0 and irkit.run(TEXT, "main", 3).values == (3,)
    run(FAMILY + FLIP, cell)
    assert flips(TEXT) == 2
    with pytest.raises(irkit.Error, match="has no semantics"):
        irkit.run(TEXT, "main", 3)


@pytest.mark.parametrize("named", [True, False])
def test_other_cells_keep_matching(run, named):
    for code, cell in (FAMILY, "family"), (FLIP, "op"), (FOLD, "fold"):
        run(code, cell if named else None)
    module = irkit.parse(TEXT)
    run(FAMILY, "family" if named else None)
    assert flips(module) == flips(TEXT) == 0
    run(FLIP, "op" if named else None)
    assert flips(module) == flips(TEXT) == 0


def test_an_op_of_another_cell_follows_its_family(run):
    run(FAMILY, "family")
    run(FLIP, "op")
    module = irkit.parse(TEXT)
    run(FAMILY + "    def verify(self): raise Invalid(f'is a {__class__ is Unary}')", "family")
    with pytest.raises(irkit.Error, match="is a True"):
        module.verify()
    with pytest.warns(UserWarning, match="'cells.flip' does not define `cost`"):
        run("import abc" + FAMILY + "    @abc.abstractmethod\n    def cost(self): ...", "family")
    assert registry.find_op("cells.flip") is None


def test_families_of_one_name_in_two_cells_are_apart(run):
    run(FAMILY + FLIP, "one")
    run(FAMILY + FOLD, "two")
    assert flips(TEXT) == 2


def test_what_a_cell_hid_comes_back(run):
    twice = "%c = arith.constant 1 : i8\n%d = arith.constant 1 : i8"
    run(FAMILY + FLIP + "@define_pass('cse')\ndef idle(op): pass\ndefine_pass('own')(idle)", "a")
    run(FLIP.replace("pass", "syntax = '`of` $input attr-dict `:` type($result)'"), "b")
    assert irkit.diagnose(TEXT) and len(irkit.apply(twice, "cse").children()) == 2
    run("", "b")
    assert not irkit.diagnose(TEXT)
    run("", "a")
    assert not irkit.apply(twice, "cse").children() and "own" not in pass_names()


def test_what_a_cell_imports_is_not_its_own(run, tmp_path, monkeypatch):
    (tmp_path / "own_dialect.py").write_text(PRELUDE + FAMILY + FLIP.replace("cells", "lib"))
    monkeypatch.syspath_prepend(tmp_path)
    for _ in range(2):
        run("import own_dialect\ndefine_pass('own')(lambda op: None)", "a")
    assert registry.find_op("lib.flip") is not None


@pytest.mark.parametrize("generic", [False, True])
def test_ir_that_was_read_before_its_op_was_declared_takes_it_on(run, generic):
    text = TEXT.replace("cells.flip %x : i8", '"cells.flip"(%x) : (i8) -> i8') if generic else TEXT
    module = irkit.parse(text)
    printed = str(module)
    run(FAMILY + FLIP + FOLD, "ops")
    module.verify()
    assert str(module) == printed and flips(module) == 0


def test_a_directive_serves_only_its_own_ops(run):
    directive = """
class SwitchCases(irkit.text.Directive):
    parse = staticmethod(lambda parser: (parser.expect("WORD"), parser.operand())[1])
    format = staticmethod(lambda printer, value: "WORD " + printer.value(value))
"""
    run(directive.replace("WORD", "+"), "directive")
    run(FAMILY.replace("$input", "custom<SwitchCases>($input)") + FLIP, "ops")
    assert not irkit.diagnose(TEXT.replace("flip", "flip +"))
    assert not irkit.diagnose(
        "func.func @f(%x: i8) { cf.switch %x : i8, [default: ^a] ^a: return }"
    )
    run(directive.replace("WORD", "*"), "directive")
    assert not irkit.diagnose(TEXT.replace("flip", "flip *"))

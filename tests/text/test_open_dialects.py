"""A dialect that irkit adds stays open. `math` and `scf` play such dialects here."""

import pytest

import irkit
from irkit import ir
from irkit.ir import registry
from irkit.text.read import leniently
from irkit.text.read.file import parse_module


@pytest.fixture
def opened(monkeypatch):
    monkeypatch.setattr(registry, "_CLOSED", registry._CLOSED - {"math", "scf"})
    monkeypatch.setattr(leniently, "_open_prefixes", leniently._open_prefixes.__wrapped__)


def function(*lines):
    return "func.func @f(%x: f32, %c: i1) {\n" + "\n".join(lines) + "\nreturn\n}"


def unknown(module):
    return [op.name for op in module.walk() if not op.is_registered]


@pytest.mark.parametrize(
    "line",
    ["%0 = math.gamma %x : f32", '%0 = "math.gamma"(%x) {a = #math.b<1>} : (f32) -> !math.real'],
)
def test_what_is_not_declared_is_unknown(opened, line):
    assert unknown(irkit.parse(function(line))) == ["math.gamma"]


@pytest.mark.parametrize(
    "line",
    [
        "%0 = math.sqrt %x exactly : f32",
        "%0 = math.sqrt %x : f32 to f32",
        "%0 = math.sqrt %x : f32\n    rounding(up)",
        "%0:2 = math.sqrt %x : f32",
        '%0 = "math.sqrt"(%x) <{fastmath = 1}> : (f32) -> f32',
    ],
)
def test_another_spelling_is_kept_but_not_by_a_strict_reader(opened, line):
    with pytest.warns(UserWarning, match="[23]:.*'math.sqrt' is kept as an unknown op"):
        module = irkit.parse(function(line))
    assert unknown(module) == ["math.sqrt"]
    with pytest.raises(irkit.Error):
        parse_module(ir.Source(function(line)), strict=True)


@pytest.mark.parametrize("name", ["math.sqr", "maht.sqrt"])
def test_a_slip_is_warned_of(opened, name):
    with pytest.warns(UserWarning, match="did you mean 'math.sqrt'"):
        irkit.parse(function(f"%0 = {name} %x : f32"))


def test_a_known_terminator_may_end_an_unknown_op(opened):
    assert unknown(irkit.parse(function("scf.twice {", "scf.yield", "}"))) == ["scf.twice"]


@pytest.mark.parametrize(
    ("line", "message"),
    [("%0 = math.sqrt %c : i1", "must be floating"), ("%0 = math.sqrt %x : f64", "different type")],
)
def test_a_fault_in_a_well_spelled_op_is_an_error(opened, line, message):
    with pytest.raises(irkit.Error, match=message):
        irkit.parse(function(line))


def test_without_verifying_every_dialect_is_open(tmp_path):
    text = function("%0 = arith.negf %x exactly : f32", "%1 = arith.maxf %x, %0 : f32")
    (path := tmp_path / "newer.mlir").write_text(text)
    with pytest.warns(UserWarning, match="'arith.negf' is kept"):
        assert unknown(irkit.load(path, verify=False)) == ["arith.negf", "arith.maxf"]
    with pytest.raises(irkit.Error):
        irkit.load(path)


@pytest.mark.parametrize(
    "rest",
    [
        "arith.adf %x, %x : f32",
        "arith.addf %x %x : f32",
        "arith.negf %x f32",
        "arith.negf %y : f32",
    ],
)
def test_without_verifying_a_plain_slip_is_still_an_error(rest):
    with pytest.raises(irkit.Error):
        irkit.parse(function(f"%0 = {rest}"), verify=False)

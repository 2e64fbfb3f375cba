"""`irkit-opt`, and loading and saving files."""

import subprocess
import sys
from pathlib import Path

import pytest

import irkit
from support import irkit_opt, run_tool

GOOD = "func.func @f(%a: i32) -> i32 {\n  %b = arith.addi %a, %a : i32\n  return %a : i32\n}\n"
BAD = GOOD.replace("%a, %a", "%a, %z")
BIN = Path(sys.executable).parent


def command(name, *arguments, text=""):
    return subprocess.run([BIN / name, *arguments], input=text, capture_output=True, text=True)


def test_it_reads_standard_input_and_takes_one_dash_or_two():
    for flag in "-cse", "--cse", "--pass-pipeline=builtin.module(func.func(cse))":
        done = command("irkit-opt", flag, text=GOOD)
        assert (done.returncode, done.stdout) == (0, str(irkit.apply(GOOD, "cse")) + "\n\n")


def test_bad_input_gets_a_place_and_a_caret():
    done = command("irkit-opt", text=BAD)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.splitlines()[:3] == [
        "<stdin>:2:23: error: use of undeclared SSA value name",
        "  %b = arith.addi %a, %z : i32",
        "                      ^~",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["irkit-opt", "missing.mlir"], "cannot open input file 'missing.mlir'"),
        (["irkit-opt", "--csee"], "did you mean 'cse'"),
        (["irkit-opt", "--split-input-files"], "did you mean 'split-input-file'"),
        (["irkit-opt", "-o"], "-o needs a value"),
        (["irkit-opt", "-o", "/no/such/folder/out.mlir"], "cannot write output file"),
        (["irkit", "lba"], "unknown command 'lba'"),
    ],
)
def test_misuse_gets_a_message(arguments, message):
    done = command(*arguments, text=GOOD)
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_split_file_goes_on_after_an_error_and_counts_lines_from_the_top():
    done = command("irkit-opt", "--split-input-file", text=f"{GOOD}// -----\n{BAD}// -----\n{GOOD}")
    assert done.returncode == 1
    assert ["module" in part for part in done.stdout.split("// -----\n")] == [True, False, True]
    assert done.stderr.startswith("<stdin>:7:23:")


def test_unknown_dialects_need_their_flag():
    text = '"x.y"() : () -> ()'
    assert "-allow-unregistered-dialect" in irkit_opt(text).stderr
    assert text in irkit_opt(text, "--allow-unregistered-dialect").stdout


def test_verify_diagnostics_fails_either_way():
    expecting = "// expected-error@+2 {{undeclared SSA value}}\n"
    assert irkit_opt(expecting + BAD, "--verify-diagnostics").returncode == 0
    assert "was not produced" in irkit_opt(expecting + GOOD, "--verify-diagnostics").stderr
    assert "unexpected error" in irkit_opt(BAD, "--verify-diagnostics").stderr


def test_a_failure_leaves_the_old_output_alone(tmp_path):
    output = tmp_path / "out.mlir"
    output.write_text("precious")
    assert command("irkit-opt", "-o", str(output), text=BAD).returncode == 1
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("out.mlir", "precious")
    ]


@pytest.mark.parametrize(
    "saved",
    [
        GOOD.replace("\n", "\r\n"),
        "// note\r" + GOOD.replace("\n", "\r"),
        "\ufeff" + GOOD,
        GOOD.replace("  ", "\t"),
    ],
)
def test_files_as_editors_save_them(tmp_path, saved):
    path = tmp_path / "größe.MLIR"
    path.write_bytes(saved.encode())
    assert str(irkit.load(path)) == str(irkit.parse(GOOD))


def test_saving_keeps_written_locations(tmp_path):
    irkit.save(GOOD.replace("i32\n  return", 'i32 loc("k.py":3:4)\n  return'), tmp_path / "a.MLIR")
    assert str(irkit.load(tmp_path / "a.MLIR").walk()[2].location) == 'loc("k.py":3:4)'
    with pytest.raises(irkit.Error, match="cannot tell the format"):
        irkit.save(GOOD, tmp_path / "a.doc")


def test_importing_loads_nothing_heavy():
    code = "import irkit, sys; print([m for m in sys.modules if m.startswith(('numpy', 'irkit_', 'irkit.dialects.', 'IPython', 'pygments'))])"
    assert command(Path(sys.executable).name, "-c", code).stdout == "[]\n"


@pytest.mark.parametrize(
    ("regex", "matches"),
    [
        ("[[:digit:]]+", True),
        ("[[:alpha:]]+", False),
        ("[^[:space:][:upper:]]+", True),
        ("[]1[:punct:]]2[[.3.]]", True),
        ("[[:xdigit:]-]+[[:>:]]", True),
        (r"[\d]+", False),
        ("[[:nothing:]]", False),
    ],
)
def test_expected_errors_take_posix_classes(regex, matches):
    text = f"// expected-error-re@+1 {{{{alias id 'a{{{{{regex}}}}}'}}}}\n#b = #a123\n"
    assert (run_tool("mlir-opt-22", text, "--verify-diagnostics").returncode == 0) == matches
    assert (irkit_opt(text, "--verify-diagnostics").returncode == 0) == matches

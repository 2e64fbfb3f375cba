"""Files as people have them, and writes that fail."""

import gzip
import os
import stat
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import irkit
from irkit.cli import main

resource = pytest.importorskip("resource", reason="these tests need POSIX")

TEXT = "func.func @main() -> i32 {\n  %c = arith.constant 7 : i32\n  return %c : i32\n}\n"
PRINTED = f"{irkit.parse(TEXT)}\n"


def opt(*arguments, **streams):
    program = Path(sysconfig.get_path("scripts"), "irkit-opt")
    return subprocess.run(
        [program, *arguments], input=TEXT, text=True, stderr=subprocess.PIPE, timeout=60, **streams
    )


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "out.mlir").write_text("precious")
    return path


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"ML\xefR\x0dMLIR22.1.0\0", "bytecode: have a tool"),
        (TEXT.encode("utf-16"), "UTF-16"),
        (TEXT.encode("utf-16-le"), "UTF-16"),
        (gzip.compress(TEXT.encode(), mtime=0), "gzip"),
        (b"\x03\x02\x23\x07\0\3\1\0", "SPIR-V"),
        (b'{\n  "relations": []\n}', "JSON"),
        (b"; ModuleID = 'a.c'\n", "LLVM IR"),
        (f"```mlir\n{TEXT}```".encode(), "Markdown"),
        (TEXT.replace("return", "\x1b[1mreturn").encode(), "colour code"),
        (TEXT.replace("  ", "\xa0 ").encode("latin-1"), "byte 0xA0, which is not UTF-8"),
        ("%a = zoo.feed\xa01 : i32".encode(), "NO-BREAK SPACE"),
        ("%a = zoo.feed \u201chay\u201d".encode(), "QUOTATION MARK"),
        (b"%a = zoo.feed \x0b 1", "U+000B"),
        (b"zoo.feed 1\rzoo.feed 2\r", "bare CR"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_what_is_not_mlir_text_is_named(data, cause, tmp_path):
    (path := tmp_path / "a.mlir").write_bytes(data)
    with pytest.raises(irkit.Error) as caught:
        irkit.load(path)
    assert cause in str(caught.value)
    assert cause in str(irkit.diagnose(data.decode("utf-8", "surrogateescape"))[0])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["run", "FILE", "main"], "-e main names the function"),
        (["blame", "FILE", "cse"], "is a flag: --cse"),
    ],
)
def test_a_slip_on_the_command_line_gets_its_cure(arguments, said, old, capsys):
    old.write_text(TEXT)
    status = main.main([str(old) if word == "FILE" else word for word in arguments])
    assert status == (2 if arguments[0] == "blame" else 1)
    assert said in capsys.readouterr().err


def test_commands_read_the_format_that_the_suffix_names(tmp_path):
    plan = 'substrait.plan { relation { %0 = named_table @t as ["a"] : rel<si32>\n yield %0 : rel<si32> } }'
    irkit.save(plan, path := tmp_path / "plän.PB")
    assert main.main(["view", str(path), "--cse", "-o", str(tmp_path / "a.html")]) == 0


@pytest.mark.parametrize(
    "write",
    [
        "irkit.save(text, path)",
        "sys.exit(irkit.cli.opt.main(['-o', path]))",
        "irkit.trace(text, 'cse').save_html(path)",
        "graph.save_svg(path)",
    ],
)
def test_a_full_disk_leaves_the_old_file(write, old):
    script = f"""
import resource, sys, irkit, irkit.cli.opt
text, path = {TEXT!r}, {str(old)!r}
{"graph = irkit.graph(text); graph.svg" * ("graph" in write)}
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))
{write}"""
    done = subprocess.run(
        [sys.executable, "-c", script], input=TEXT, text=True, capture_output=True, timeout=120
    )
    assert f"cannot write output file '{old}': File too large" in done.stderr
    assert contents(old.parent) == {old.name: "precious"}


def test_an_interrupted_write_leaves_the_old_file(old, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        irkit.save(TEXT, old)
    assert contents(old.parent) == {old.name: "precious"}


@pytest.mark.parametrize("suffix", [".ll", ".spv", ".json"])
def test_a_module_that_the_format_cannot_hold_leaves_the_old_file(suffix, old):
    path = old.rename(old.with_suffix(suffix))
    with pytest.raises(irkit.Error):
        irkit.save(TEXT, path)
    assert contents(path.parent) == {path.name: "precious"}


def test_a_link_the_mode_and_the_owner_are_kept(old):
    (link := old.with_name("link.mlir")).symlink_to(old)
    old.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(old, 1234, 1234)
    owner = old.stat().st_uid
    irkit.save(TEXT, link)
    assert link.is_symlink() and old.read_text() == PRINTED
    assert (stat.S_IMODE(old.stat().st_mode), old.stat().st_uid) == (0o640, owner)


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    old.chmod(0o444)
    if os.geteuid() == 0:  # who may write anything

        def refuse(path, flags):
            raise PermissionError(13, "Permission denied")

        monkeypatch.setattr(os, "open", refuse)
    with pytest.raises(irkit.Error, match="Permission denied"):
        irkit.save(TEXT, old)
    monkeypatch.undo()
    assert contents(old.parent) == {old.name: "precious"}


def test_a_name_of_the_greatest_length(tmp_path):
    irkit.save(TEXT, path := tmp_path / f"{'a' * 250}.mlir")
    assert contents(tmp_path) == {path.name: PRINTED}


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_standard_output_by_name_is_appended_to(name, old):
    with old.open("a") as log:
        assert opt("-o", name, stdout=log).returncode == 0
    assert old.read_text() == f"precious{PRINTED}\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="only Linux has it")
@pytest.mark.parametrize("arguments", [[], ["-o", "/dev/full"], ["--list-passes"]])
def test_a_full_device_gets_one_line(arguments):
    with open("/dev/full", "w") as full:
        done = opt(*arguments, stdout=full)
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1 and "No space left" in done.stderr

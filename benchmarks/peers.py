"""The tools that irkit is measured beside."""

import compileall
import io
import subprocess
import sys
from pathlib import Path

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.transforms import get_all_passes

import irkit

context = Context()
for name, load in get_all_dialects().items():
    context.register_dialect(name, load)
sys.setrecursionlimit(10_000)  # for xDSL on deep nests


def xdsl_parse(text):
    module = Parser(context, text).parse_module()
    module.verify()
    return module


def xdsl_print(module):
    Printer(io.StringIO()).print_op(module)


def xdsl_pass(name):
    run = get_all_passes()[name]()().apply
    return lambda module: run(context, module)


def program(name):
    """That of this environment, or else of the PATH."""
    own = Path(sys.executable).with_name(name)
    return own if own.exists() else name


def command(name, *flags):
    """A function that pipes text through a program."""
    return lambda text: subprocess.run(
        [program(name), *flags], input=text.encode(), capture_output=True, check=True
    )


def compile_irkit():
    """As installing a wheel does."""
    compileall.compile_dir(Path(irkit.__file__).parent, quiet=1)

"""The functions of `import irkit` that make a view, and the `%%mlir` magic."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.api.arguments import check_text
from irkit.api.core import parse
from irkit.text.read.file import check_module

if TYPE_CHECKING:
    import os

    from IPython.core.interactiveshell import InteractiveShell

    from irkit.present.disassembly import Input
    from irkit.present.graph.drawing import Kind
    from irkit_widgets.binary import BinaryView
    from irkit_widgets.editor import Editor
    from irkit_widgets.graph import GraphView
    from irkit_widgets.listing import ListingView


def listing(x: ir.Op | str, sources: str | os.PathLike[str] | None = None) -> ListingView:
    """The assembly of a module, an op or text, beside the files in `sources` that its ops name."""
    from irkit.present.source_map import SourceFolder
    from irkit_widgets.listing import ListingView

    folder = None if sources is None else SourceFolder(sources)
    return ListingView(x if isinstance(x, ir.Op) else parse(x), folder)


def edit(text: ir.Op | str = "", pipeline: str | None = None) -> Editor:
    """An editor that verifies as you type, and shows what `pipeline` makes of the text."""
    from irkit_widgets.editor import Editor

    text = str(text) if isinstance(text, ir.Op) else text
    check_text(text)
    return Editor(text, pipeline)


def graph(
    x: ir.Op | str, *, kind: Kind = "data", listing: bool = False, max_ops: int = 200
) -> GraphView:
    """The "data" flow, "control" flow or "calls" of a module, an op or text."""
    from irkit_widgets.graph import GraphView

    return GraphView(x if isinstance(x, ir.Op) else parse(x), kind, max_ops, listing)


def disassemble(x: Input) -> BinaryView:
    """A SPIR-V binary's words and assembly beside its ops, from a module, text, bytes or a path."""
    from irkit.present.disassembly import Disassembly
    from irkit_widgets.binary import BinaryView

    return BinaryView(Disassembly(x))


def load_ipython_extension(shell: InteractiveShell) -> None:
    """`%load_ext irkit` adds the `%%mlir` cell magic."""
    from keyword import iskeyword

    from IPython.core.error import UsageError

    from irkit_widgets.lab.serving import serve_in_kernel

    def mlir(line: str, cell: str) -> object:
        """`%%mlir [NAME]` shows the cell with its diagnostics, and binds a valid module to NAME."""
        from irkit_widgets.listing import ListingView
        from irkit_widgets.listing.text import errors_in

        name = line.strip()
        if name and (not name.isidentifier() or iskeyword(name)):
            raise UsageError(f"%%mlir takes one Python variable name, not {name!r}")
        shell.user_ns.pop(name, None)
        source = ir.Source(cell, f"<{name or 'cell'}>", first_line=2)  # the magic is line 1
        module, diagnostics = check_module(source)
        if name and module is not None and not errors_in(diagnostics):
            shell.user_ns[name] = module
        return ListingView.of_source(source, diagnostics, name, module)

    shell.register_magic_function(mlir, "cell")
    serve_in_kernel()

"""A lexer for what `--mlir-print-ir-after-all` and its like write."""

from pygments.lexer import bygroups, inherit
from pygments.token import Generic, Text

from irkit_lexers.mlir import MlirLexer

_PLACE = r"^((?:\S[^\n]{0,500}?: )??)"


class DumpLexer(MlirLexer):
    """MLIR, with the headers of dumps and the diagnostics that come between them."""

    name = "MLIR dump log"
    url = "https://mlir.llvm.org/docs/PassManagement/#ir-printing"
    aliases = ["mlir-dump"]  # noqa: RUF012
    filenames = ["*.mlir.log"]  # noqa: RUF012
    mimetypes = ["text/x-mlir-dump"]  # noqa: RUF012

    tokens = {  # noqa: RUF012
        "root": [
            (r"^(?:// -----// |(?:// )?\*\*\* )IR Dump .*", Generic.Heading),
            (rf"{_PLACE}(error:)(.*)", bygroups(Generic.Strong, Generic.Error, Text)),  # type: ignore[no-untyped-call]
            (
                rf"{_PLACE}((?:warning|remark|note):)(.*)",
                bygroups(Generic.Strong, Generic.Subheading, Text),  # type: ignore[no-untyped-call]
            ),
            (r"^[ \t]*+~*+\^~*+$", Generic.Error),
            inherit,
        ]
    }

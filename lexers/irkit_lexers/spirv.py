"""A lexer for SPIR-V assembly, as `spirv-dis` writes it and `spirv-as` reads it."""

from pygments.lexer import RegexLexer, bygroups
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text

_WORD = r'[^\s;"|=]'
_END = rf"(?!{_WORD})"
_ID = rf"%{_WORD}++"
_GAP = r"([ \t]++)"


class SpirvLexer(RegexLexer):
    """Only a string may span lines, as the source that `OpSource` embeds does."""

    name = "SPIR-V assembly"
    url = "https://registry.khronos.org/SPIR-V/"
    aliases = ["spirv", "spvasm"]  # noqa: RUF012
    filenames = ["*.spvasm"]  # noqa: RUF012
    mimetypes = ["text/x-spirv"]  # noqa: RUF012

    tokens = {  # noqa: RUF012
        "root": [
            (r"\s+", Text),
            (r";.*", Comment.Single),
            (r'"(?:[^"\\]|\\[\s\S]?)*+"?', String),
            (rf"{_ID}(?=[ \t]*+=[ \t]*+OpLabel{_END})", Name.Label),
            (_ID, Name.Variable),
            (
                rf"(OpExtInst){_GAP}({_ID}){_GAP}({_ID}){_GAP}([A-Za-z]\w*+)",
                bygroups(Name.Builtin, *[Text, Name.Variable] * 2, Text, Name.Builtin),  # type: ignore[no-untyped-call]
            ),
            (r"OpType\w+", Keyword.Type),
            (r"Op[A-Z]\w*", Name.Builtin),
            (r"[-+]?0[xX][0-9a-fA-F.]++[pP][-+]?\d+", Number.Float),
            # `!` makes the assembler emit a number as it is, wherever it stands.
            (r"[-+!]?0[xX][0-9a-fA-F]+", Number.Hex),
            (rf"[-+!]?\d++{_END}", Number.Integer),
            (rf"[-+]?\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?{_END}", Number.Float),
            (r"[=|]", Operator),
            # An enumerant may start with a digit, like `2D`.
            (rf"{_WORD}+", Name.Constant),
        ]
    }

    @staticmethod
    def analyse_text(text: str) -> float:
        return float(text.startswith("; SPIR-V"))

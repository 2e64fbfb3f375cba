"""A lexer for pass pipelines, in the forms that `mlir-opt` takes."""

from pygments.lexer import RegexLexer, bygroups, default
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

_WORD = r"\w[\w.-]*+"
_QUOTED = r""""[^"\n]*+"|'[^'\n]*+'"""
_WORD_ENDS = r"(?![\w.-])"
_OPTION = [
    (rf"({_WORD})(=)", bygroups(Name.Attribute, Operator)),  # type: ignore[no-untyped-call]
    (rf"-?\d++(?:\.\d++)?{_WORD_ENDS}", Number),
    (rf"(?:true|false){_WORD_ENDS}", Keyword.Constant),
    (_WORD, String),
    (r"\{", Punctuation, "braces"),
    (r"[,()]", Punctuation),
]


class PipelineLexer(RegexLexer):
    """`a,b`, `--a --b=opt=1` and `builtin.module(func.func(a{opt=1}))`. Nothing is an error."""

    name = "MLIR pass pipeline"
    url = "https://mlir.llvm.org/docs/PassManagement/#textual-pass-pipeline-specification"
    aliases = ["mlir-pipeline"]  # noqa: RUF012

    tokens = {  # noqa: RUF012
        "root": [
            (r"\s+", Text),
            (r"(?:#|//).*", Comment.Single),
            (r"(--?(?:pass-pipeline|p))(=)", bygroups(Keyword, Operator)),  # type: ignore[no-untyped-call]
            (rf"(--?{_WORD})(=)", bygroups(Name.Function, Operator), "flag"),  # type: ignore[no-untyped-call]
            (rf"{_WORD}(?=\s*+\()", Name.Builtin),
            (rf"-{{0,2}}{_WORD}", Name.Function),
            (r"\{", Punctuation, "braces"),
            (r"""[(),"']""", Punctuation),
            (r".", Text),
        ],
        "braces": [(r"\}", Punctuation, "#pop"), (_QUOTED, String), *_OPTION, (r"[\s\S]", Text)],
        "flag": [(r"""["']""", Punctuation, "quotes"), *_OPTION, (r"\S", Text), default("#pop")],
        "quotes": [(r"""["'\n]""", Punctuation, "#pop"), *_OPTION, (r".", Text)],
    }

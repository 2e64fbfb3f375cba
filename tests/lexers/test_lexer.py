import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Error, Generic, Keyword, Name, Number, String

from irkit_lexers import DumpLexer, MlirLexer, PipelineLexer

PIECES = ["--a=", "error:", "k:1: ", *"{}()'\", =\n\r^a1"]


def tokens(text, lexer=MlirLexer):
    return [(kind, word) for _, kind, word in lexer().get_tokens_unprocessed(text)]


def test_pygments_finds_the_lexer():
    assert isinstance(get_lexer_by_name("mlir"), MlirLexer)
    assert isinstance(get_lexer_for_filename("kernel.mlir"), MlirLexer)
    assert isinstance(get_lexer_by_name("mlir-pipeline"), PipelineLexer)
    assert isinstance(get_lexer_by_name("mlir-dump"), DumpLexer)
    assert isinstance(get_lexer_for_filename("after-all.mlir.log"), DumpLexer)


@pytest.mark.parametrize(
    ("text", "kind", "word"),
    [
        ("%0 = arith.addi %1#0, %b : i32", Name.Builtin, "arith.addi"),
        ("%0 = arith.addi %1#0, %b : i32", Name.Variable, "%1#0"),
        ("  return %c-1_i32 : i32", Name.Variable, "%c-1_i32"),
        ("}\n\n  return", Name.Builtin, "return"),
        ("%0 = call @f() : () -> i1", Name.Builtin, "call"),
        ('"my.op"() : () -> ()', Name.Builtin, '"my.op"'),
        ("a.b {llvm.noalias = 1}", Name, "llvm.noalias"),
        ('a.b "x\\" // y" // z', String, '"x\\" // y"'),
        ('a.b "x" // z', Comment.Single, "// z"),
        ('call @"a b"()', Name.Function, '@"a b"'),
        ("cf.br ^bb1", Name.Label, "^bb1"),
        (": memref<4x?x[8]xbf16>", Keyword.Type, "bf16"),
        (": tensor<0xf32>", Keyword.Type, "f32"),
        ("= dense<0xf32>", Number.Hex, "0xf32"),
        (": f8E4M3FN", Keyword.Type, "f8E4M3FN"),
        ("= 1.5e-03", Number.Float, "1.5e-03"),
        (": !llvm.ptr->i1", Keyword.Type, "!llvm.ptr"),
        ("#map = affine_map<(d0) -> (d0 mod 2)>", Keyword, "mod"),
        ("{-# a: {} #-}", Comment.Preproc, "#-}"),
    ],
)
def test_tokens(text, kind, word):
    assert (kind, word) in tokens(text)


@pytest.mark.parametrize(
    ("text", "kind", "word"),
    [
        ("builtin.module(func.func(cse))", Name.Builtin, "func.func"),
        ("a{top-down=true n=2},cse", Name.Attribute, "top-down"),
        ("a{inner={b{n=2}} m=3},cse", Name.Function, "cse"),
        ('a{text="} x"},cse', String, '"} x"'),
        ("--a=n=2 --cse", Number, "2"),
        ("--a='n=2 m=3' --cse", Name.Attribute, "m"),
        ("--a='n=2 m=3' --cse", Name.Function, "--cse"),
        ("--pass-pipeline='any(cse)'", Name.Function, "cse"),
    ],
)
def test_pipeline_tokens(text, kind, word):
    assert (kind, word) in tokens(text, PipelineLexer)


def test_dump_tokens():
    header = "// -----// IR Dump After CSE (cse) //----- //"
    log = f'{header}\n  a.b "x: error: y"\n'
    found = tokens(log + 'k.mlir:2:3: error: an open "\n  ^~~\nnote: here\nreturn %0', DumpLexer)
    assert found[0] == (Generic.Heading, header)
    assert [word for kind, word in found if kind is Generic.Error] == ["error:", "  ^~~"]
    assert {(Generic.Subheading, "note:"), (Name.Variable, "%0")} < set(found)


@pytest.mark.parametrize("lexer", [MlirLexer, PipelineLexer, DumpLexer])
@given(
    st.text() | st.text('%^@#!"\\<>{}-0x?. \nai') | st.lists(st.sampled_from(PIECES)).map("".join)
)
def test_any_text_is_kept_whole_with_no_error_token(lexer, text):
    found = tokens(text, lexer)
    assert "".join(word for _, word in found) == text
    assert all(kind is not Error for kind, _ in found)

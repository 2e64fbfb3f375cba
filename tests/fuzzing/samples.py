"""What the fuzzer starts from: the project's IR files, its shaders and its ops' examples."""

import contextlib
import random
import re
from functools import cache
from pathlib import Path

import numpy as np
import substrait_extensions.extensions

import irkit
import stablehlo_programs
import structured_programs
from fuzzing.checks import TO_LOOPS
from irkit.formats.spirv import serialize
from irkit.formats.substrait import export_plan
from irkit.ir import registry
from irkit.reference import summary_and_example
from sql_queries import make_query
from widgets.long_log import long_log

TESTS = Path(__file__).parents[1]
_VALUES = """%a: i32, %b: i32, %c: i1, %x: f32, %y: f32, %v: vector<4xf32>, %w: vector<4xf32>,
    %mask: vector<4xi1>"""
_FUNCTION = f"""func.func @f({_VALUES}, %i: index, %j: index, %grid: vector<2x4xf32>,
    %row: memref<8xf32>, %m: memref<8x8xf32>, %p: !llvm.ptr) {{\nHOLE\nreturn\n}}"""
_ON_TENSORS = _FUNCTION.replace(
    "%p: !llvm.ptr",
    """%t: tensor<8x8xf32>, %u: tensor<4xf32>, %n: tensor<4xi32>, %s: tensor<f32>, %k: tensor<i32>,
    %pred: tensor<i1>, %size: tensor<1xi32>, %after: !stablehlo.token, %z_1: complex<f32>,
    %z_2: complex<f32>""",
)
_TENSOR_DIALECTS = (
    "tensor",
    "linalg",
    "bufferization",
    "index",
    "complex",
    "tosa",
    "stablehlo",
    "chlo",
)
_REPRODUCER = """{{-#
  external_resources: {{
    mlir_reproducer: {{
      pipeline: "builtin.module({})",
      disable_threading: true,
      verify_each: true
    }}
  }}
#-}}"""
_PIPELINES = [
    "func.func(cse, canonicalize{  max-iterations=10 region-simplify=normal top-down=true})",
    "func.func(affine-loop-tile{tile-sizes={4,8}}, affine-loop-unroll{unroll-factor=2})",
    "inline, func.func(linalg-tile{tile-sizes=2,2}), symbol-dce, lower-affine",
    ",".join(TO_LOOPS),
]
_TIMING = """===-------------------------------------------------------------------------===
                         ... Execution time report ...
===-------------------------------------------------------------------------===
  Total Execution Time: 0.0030 seconds

  ----Wall Time----  ----Name----
    0.0010 ( 33.3%)  Pass0
    0.0020 ( 66.7%)  'func.func' Pipeline
    0.0020 ( 66.7%)    Pass2
    0.0030 (100.0%)  Total
"""
_SHADER = "spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {\nHOLE\n}"
_IN_SHADER = _SHADER.replace("HOLE", f'spirv.func @f({_VALUES}) "None" {{\nHOLE\nspirv.Return\n}}')
_HEADERS = [
    "After Pass{n} (pass-{n})",
    "Before Pass{n} (pass-{n})",
    "After Pass{n}: pass-{n}{{a=1}} ('func.func' operation: @f)",
    "After Pass{n} Failed (pass-{n}) ('builtin.module' operation)",
]
_CHATTER = ["", "", "a.mlir:1:2: error: no\na.mlir:1:2: note: see\n", "Stack dump:\n #0 0x1 f()\n"]


def _cases():
    """For each case of each IR file: the text before, and the text after if there is one."""
    for path in sorted((TESTS / "ir_files").rglob("*.mlir")):
        for case in path.read_text(encoding="utf-8").split("// -----\n"):
            yield [re.sub(r"(?m)^\s*//.*\n", "", side) for side in case.split("// expect:\n")]


def _examples(*contexts, dialect=""):
    """Each op's example, in the first context where it is valid."""
    registry.load_all()
    for name, cls in sorted(registry.ops.items()):
        if name.startswith(dialect) and cls.__module__.startswith("irkit."):
            example = summary_and_example(cls)[1] or ""
            texts = (context.replace("HOLE", example) for context in contexts)
            if text := next((text for text in texts if not irkit.diagnose(text)), None):
                yield text


def _converted(texts, convert):
    for text in texts:
        with contextlib.suppress(irkit.Error):  # some cases are invalid on purpose
            yield convert(irkit.parse(text))


@cache
def _custom_texts():
    return [*(side for case in _cases() for side in case), *_examples(_FUNCTION, "HOLE")]


def texts():
    generic = _converted(_custom_texts(), lambda module: module.to_text(generic=True))
    return [text.encode() for text in (*_custom_texts(), *generic)]


def _with_results_returned(module):
    """Or the passes would erase an example before they came to it."""
    for function in [op for op in module.children() if op.name == "func.func" and op.children()]:
        *body, end = function.children()
        if end.name == "func.return" and not end.operands:
            end.set_operands([result for op in body for result in op.results])
            results = tuple(value.type for value in end.operands)
            function.function_type = irkit.ir.FunctionType(function.function_type.inputs, results)
    return module


def tensor_texts():
    mention = re.compile(rf"\b({'|'.join(_TENSOR_DIALECTS)})\.")
    written = [side for case in _cases() for side in case if mention.search(side)]
    contexts = _ON_TENSORS, _ON_TENSORS.replace("%t:", "%other:"), "HOLE"
    examples = _examples(*contexts, dialect=tuple(f"{name}." for name in _TENSOR_DIALECTS))
    written += _converted(examples, lambda module: str(_with_results_returned(module)))
    for seed in range(4):
        made = [make(np.random.default_rng(seed))[0] for make in stablehlo_programs.MAKERS]
        written += _converted(made, str)
        written.append(structured_programs.Program(random.Random(seed), "tensor").text())
    generic = list(_converted(written, lambda module: module.to_text(generic=True)))
    return [text.encode() for text in (*written, *generic)]


def reproducers():
    written = [case[0] for case in _cases() if len(case) == 2 and "func.func" in case[0]]
    return [
        (text + _REPRODUCER.format(_PIPELINES[n % len(_PIPELINES)])).encode()
        for n, text in enumerate(written)
    ]


def extensions():
    """Each function of the standard files that is short, in a file of its own."""
    found = []
    for path in sorted(Path(next(iter(substrait_extensions.extensions.__path__))).glob("func*")):
        for kind, listed in re.findall(
            r"(?ms)^(\w+_functions:\n)(.*?)(?=^\w|\Z)", path.read_text("utf-8")
        ):
            functions = re.findall(r"(?ms)^  -\s.*?(?=^  -\s|\Z)", listed)
            found += [f"urn: extension:a:b\n{kind}{each}" for each in functions if len(each) < 1500]
    return [text.encode() for text in found]


def queries():
    return [query.encode() for query, _ in map(make_query, range(300))]


def logs():
    def dump(n, module, is_nested):
        op = module.children()[0] if is_nested and module.children() else module
        header = _HEADERS[n % 7 % 4].format(n=n % 3)
        text = op.to_text(generic=n % 5 == 0, debug_info=n % 11 == 0)
        return f"// -----// IR Dump {header} //----- //\n{text}\n\n{_CHATTER[n % 13 % 4]}"

    pairs = [list(_converted(case, lambda module: module)) for case in _cases() if len(case) == 2]
    short = [
        dump(3 * n, pair[0], False) + dump(3 * n + 1, pair[1], n % 2)
        for n, pair in enumerate(pairs)
        if len(pair) == 2
    ]
    long = [long_log(passes, 1 + passes % 3, ops=1) for passes in range(4, 14)]
    long += [text.replace("After", "Before") for text in long] + [text + _TIMING for text in long]
    return [text.encode() for text in short + 10 * long]


def binaries():
    written = [text for text in _custom_texts() if "spirv.module" in text]
    written += [_SHADER.replace("HOLE", text) for text in _custom_texts() if "spirv.func" in text]
    written += _examples(_IN_SHADER, _SHADER, dialect="spirv.")
    return list(_converted(written, lambda module: serialize(module).data))


def plans():
    written = [text for text in _custom_texts() if "substrait.plan" in text]
    return list(_converted(written, lambda module: export_plan(module, "binary")))

"""What a program's IR leaves open, and other runs of it that use that freedom."""

from __future__ import annotations

from functools import cache, partial
from operator import is_not
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from irkit import ir
from irkit.debug.hunt.blame import nudges
from irkit.debug.hunt.blame.behavior import Observer
from irkit.debug.hunt.blame.differences import NO_SLACK, Slack, numbers_of
from irkit.define.enums import promises_of
from irkit.define.interfaces import Loop
from irkit.interpret import BudgetExceeded
from irkit.interpret.scalars import scalars
from irkit.ir import journal
from irkit.ir.op import unknown_op_class

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from irkit.debug.hunt.blame.behavior import Subject
    from irkit.debug.hunt.blame.cases import Case

Freedom = Literal["order", "last digits", "zero", "either operand", "infinities", "subnormals"]

_TRIALS = 8
_SLOWDOWN = 20
_APPROXIMATE = """acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1 fpowi
    log log10 log1p log2 powf rsqrt sin sincos sinh tan tanh"""
_FREEDOMS: dict[Freedom, dict[str, str]] = {
    "last digits": {
        "math": _APPROXIMATE,
        "complex": """abs angle atan2 cos div exp expm1 log log1p mul pow powi rsqrt sign sin sqrt
            tan tanh""",
        "chlo": """acos acosh asin asinh atan atanh bessel_i1e broadcast_atan2 broadcast_polygamma
            broadcast_power broadcast_zeta cosh digamma erf erf_inv erfc lgamma polygamma sinh tan
            zeta""",
        "stablehlo": "fft logistic",
        "tosa": "fft2d reciprocal rfft2d sigmoid",
    },
    "order": {
        "affine": "parallel",
        "scf": "reduce parallel",
        "vector": "contract multi_reduction outerproduct reduction scan",
        "linalg": """softmax winograd_filter_transform winograd_input_transform
            winograd_output_transform""",
        "llvm": "intr.fmuladd intr.matrix.multiply",
        "spirv": "Dot MatrixTimesMatrix MatrixTimesVector VectorTimesMatrix",
        "stablehlo": """batch_norm_grad batch_norm_inference batch_norm_training cholesky
            convolution dot dot_general dynamic_conv einsum fft reduce reduce_window scatter
            select_and_scatter triangular_solve unary_einsum""",
        "tosa": """avg_pool2d conv2d conv3d depthwise_conv2d fft2d matmul reduce_product reduce_sum
            resize rfft2d transpose_conv2d""",
    },
    "either operand": {"arith": "maxnumf minnumf"},
    "infinities": {"stablehlo": "fft", "tosa": "fft2d rfft2d"},
    "subnormals": {"stablehlo": "logistic", "tosa": "sigmoid"},
}
"""By dialect. An op of any other dialect that has the same scalar function is as free."""
_ON_COMPLEX = {
    *(f"stablehlo.{name}" for name in ("abs", "divide", "multiply", "sign", "sqrt")),
    *(f"chlo.{name}" for name in ("broadcast_divide", "broadcast_multiply", "square")),
}
"""Their last digits are free only on complex numbers."""
_LEXICAL = "stablehlo.maximum", "stablehlo.minimum"
_BY_FLAG: dict[str, Freedom] = {
    **dict.fromkeys(("reassoc", "contract"), "order"),
    **dict.fromkeys(("arcp", "afn"), "last digits"),
    "nsz": "zero",
}
_BY_NAME = {
    freedom: {f"{dialect}.{name}" for dialect, names in dialects.items() for name in names.split()}
    for freedom, dialects in _FREEDOMS.items()
}


@cache
def _by_function() -> dict[object, str]:
    """The names of the math and arith ops that have some freedom or round, by what they compute."""
    names = sorted(set(nudges.IF_ROUNDED).union(*_BY_NAME.values()))
    return {scalars.find(name): name for name in names if name.startswith(("math.", "arith."))}


def _meaning(op: ir.Op) -> str:
    return _by_function().get(scalars.find(op.name), op.name)


def _is_float(value: ir.Value) -> bool:
    element = ir.element_type(value.type)
    part = element.element if isinstance(element, ir.ComplexType) else element
    return isinstance(part, ir.FloatType) and part.width <= 64


def _is_complex(value: ir.Value) -> bool:
    return isinstance(ir.element_type(value.type), ir.ComplexType)


def freedoms_of(op: ir.Op) -> set[Freedom]:
    if not any(map(_is_float, (*op.operands, *op.results))):
        return set()
    found = {_BY_FLAG[flag] for flag in promises_of(op) if flag in _BY_FLAG}
    meaning = _meaning(op)
    if named := {freedom for freedom, names in _BY_NAME.items() if meaning in names}:
        found |= named
    elif op.name in _ON_COMPLEX and _is_complex(op.operands[0]):
        found.add("last digits")
    elif op.dialect == "linalg" and op.is_registered:
        from irkit.dialects.linalg.structured import Structured

        if isinstance(op, Structured) and "reduction" in op.iterator_types:
            found.add("order")
    if op.dialect in ("stablehlo", "chlo") and op.operands and _is_complex(op.operands[0]):
        if "last digits" in found or op.name in _LEXICAL:  # unlike `complex`, they do not follow C
            found.add("infinities")
    return found


def _made(name: str, value: ir.Value, others: Sequence[ir.Value] = ()) -> ir.Op | None:
    if not _is_float(value) or isinstance(value.type, ir.BaseMemRefType):
        return None
    if _is_complex(value) and name not in ("if_moderate", "may_flush"):
        name, others = "nudge_complex", ()
    return unknown_op_class(f"irkit.{name}").create([value, *others], [value.type])


def _after(values: Iterable[ir.Value], name: str, others: Sequence[ir.Value] = ()) -> None:
    for value in values:
        if (made := _made(name, value, others)) and (block := value.block):
            block.insert(made, block.first if value.op is None else value.op.next)
            value.replace_uses(made.results[0], partial(is_not, made))


def _before(op: ir.Op, name: str) -> None:
    for position, value in enumerate(op.operands):
        if (made := _made(name, value)) and op.block:
            op.set_operand(position, op.block.insert(made, op).results[0])
    if any(isinstance(value.type, ir.BaseMemRefType) for value in op.operands):
        _after([x for region in op.regions for x in region.arguments], name)


def _loosen(op: ir.Op, is_exact: bool, is_wide: bool) -> bool:
    """Whether it added any nudge. `is_wide` adds one wherever anything is rounded."""
    freedoms, operands = freedoms_of(op), tuple(op.operands)
    if "either operand" in freedoms:
        _after(op.results, "either_operand", operands)
    if "infinities" in freedoms:
        _before(op, "if_moderate")
        _after(op.results, "if_moderate")
    if "subnormals" in freedoms:
        _after(op.results, "may_flush")
    if "zero" in freedoms:
        _before(op, "either_zero")
    if freedoms & {"zero", "order"}:
        _after(op.results, "either_zero")
    if "order" in freedoms and not is_exact:
        _before(op, "nudge")
    if "last digits" in freedoms or ("order" in freedoms and not is_exact):
        _after(op.results, "nudge")
    elif is_wide and (meaning := _meaning(op)) in nudges.IF_ROUNDED:
        _after(op.results, f"if_rounded.{meaning}", (operands * 2)[:2])
        return True
    elif is_wide and _meaning(op) in ("math.sqrt", "math.fma", "vector.fma"):
        _after(op.results, "nudge")
        return True
    return bool(freedoms)


def _has_few_digits(value: Any, bits: int) -> bool:
    numbers = np.asarray(np.ma.getdata(value))
    if numbers.dtype.kind != "f":
        return numbers.dtype.kind != "c"
    digits = np.frexp(numbers[np.isfinite(numbers)].astype(float))[0] * 2.0**bits
    return bool((digits == np.round(digits)).all())


class Leeway:
    def __init__(self, module: ir.Op, subject: Subject) -> None:
        self._module, self._subject = module, subject._replace(runner=None)
        ops = module.walk()
        self.freedoms = {freedom for op in ops for freedom in freedoms_of(op)}
        types = {ir.element_type(x.type) for op in ops for x in op.results if _is_float(x)}
        self._is_precise = types <= {ir.f32, ir.f64}
        self._observers: dict[tuple[bool, bool], Observer | None] = {}
        self._known: dict[int, tuple[Case, dict[bool, Slack]]] = {}
        """By the case's id. Holding the case keeps another from getting that id."""

    def _is_exact(self, case: Case) -> bool:
        """Whether small quarters went in and short numbers came out, so nothing was rounded."""
        arrays = [np.asarray(x) for x in case.arguments if np.asarray(x).dtype.kind in "fc"]
        results = list(numbers_of(case.expected).values())
        return (
            self._is_precise
            and "last digits" not in self.freedoms
            and bool(arrays)
            and not case.expected.output
            and all(
                x.dtype.kind == "f" and ((abs(x) <= 8) & (x * 4 % 1 == 0)).all() for x in arrays
            )
            and all(_has_few_digits(x, 16) for x in results if x is not None)
        )

    def _observer(self, is_exact: bool, is_wide: bool) -> Observer | None:
        if (is_exact, is_wide) not in self._observers:
            with journal.recording(None):
                module = self._module.clone()
                ops = module.walk()
                # The nudges around a reduction stand for its body's, which stays fast.
                sums = (op for op in ops if op.regions and "order" in freedoms_of(op))
                summed = {inner for op in sums if not isinstance(op, Loop) for inner in op.walk()}
                changes = [_loosen(op, is_exact, is_wide and op not in summed) for op in ops]
            observer = Observer(module, self._subject) if any(changes) else None
            self._observers[is_exact, is_wide] = observer
        return self._observers[is_exact, is_wide]

    def slack(self, case: Case, is_wide: bool) -> Slack:
        """What the IR allows or, if `is_wide`, what any other rounding would give.

        It raises `BudgetExceeded` if finding out takes too long.
        """
        if case.expected.is_external:
            return NO_SLACK
        _, known = self._known.setdefault(id(case), (case, {}))
        if is_wide in known:
            return known[is_wide]
        with np.errstate(all="ignore"):
            observe = self._observer(self._is_exact(case), is_wide)
        if case.expected.is_native:
            if observe and not is_wide:
                raise BudgetExceeded("the results differ, perhaps only by rounding")
            again = Observer(self._module, self._subject).natively(case.arguments, shift=True)
            known[False] = known[True] = Slack([], [again] if again else [])
            return known[is_wide]
        nudged = []
        for trial in range(_TRIALS if observe else 0):
            assert observe is not None
            token = nudges.signs.set(_signs(trial))
            try:
                nudged.append(observe(case.arguments, _SLOWDOWN * case.max_steps))
            finally:
                nudges.signs.reset(token)
            if isinstance(error := nudged[-1].error, BudgetExceeded) and not is_wide:
                raise BudgetExceeded("the results differ, perhaps only by rounding") from error
        shifted = known.get(not is_wide, NO_SLACK).shifted or [
            Observer(self._module, self._subject)(case.arguments, case.max_steps, shift=True)
        ]
        known[is_wide] = Slack(nudged, shifted)
        return known[is_wide]


def _signs(trial: int) -> Callable[[tuple[int, ...]], Any]:
    """All up, all down, and then at random."""
    rng = np.random.default_rng(trial)
    chance = {0: 1.0, 1: 0.0}.get(trial, 0.5)
    return lambda shape: 2 * (rng.random(shape or None) < chance) - 1

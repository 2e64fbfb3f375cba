"""What is being reduced: a module, with the arguments and the passes that show its fault."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.debug.hunt.blame.samples import Recipe, Sampler
from irkit.debug.hunt.reduce.numbers import as_array, weight_of_argument, weight_of_attribute
from irkit.interpret.running import find_entry

if TYPE_CHECKING:
    from irkit.debug.hunt.blame.judges import Verdict
    from irkit.define import Function


class Size(NamedTuple):
    """Every change that is kept lowers this, so reduction ends."""

    passes: int
    computing_ops: int
    ops: int
    wiring: int
    numbers: int


class Trial(NamedTuple):
    module: ir.Op
    entry: str = "main"
    arguments: tuple[Any, ...] | None = None
    """None if it is not run."""
    passes: tuple[str, ...] = ()
    """The last is the one at fault."""
    steps: int = 0
    """What it took to run it, or the trial that it was made from."""
    verdict: Verdict | None = None

    @property
    def pipeline(self) -> str:
        return ",".join(self.passes)

    @property
    def max_steps(self) -> int:
        """A smaller program that runs for longer than this has become endless."""
        return 4 * self.steps + 2000

    @property
    def function(self) -> Function | None:
        with suppress(ir.Error):
            return find_entry(self.module, self.entry)
        return None

    @property
    def parameters(self) -> list[ir.Value]:
        function = self.function
        has_body = function is not None and not function.regions[0].is_empty
        return list(function.regions[0].arguments) if function and has_body else []

    def size(self) -> Size:
        ops = self.module.walk()
        blocks = [block for op in ops for region in op.regions for block in region]
        wiring = sum(len(op.operands) + len(op.successors) for op in ops)
        wiring += sum(1 + len(block.arguments) for block in blocks)
        parts: list[ir.Attribute] = [x for op in ops for x in op.attributes.values()]
        parts += [result.type for op in ops for result in op.results]
        parts += [argument.type for block in blocks for argument in block.arguments]
        numbers = sum(map(weight_of_attribute, parts))
        numbers += sum(map(weight_of_argument, self.arguments or ()))
        computing = sum(not op.is_constant for op in ops)
        return Size(len(self.passes), computing, len(ops), wiring, numbers)

    def key(self, text: str) -> int:
        arrays = [as_array(x) for x in self.arguments or ()]
        values = [(x.shape, str(x.tolist()) if x.dtype == object else x.tobytes()) for x in arrays]
        return hash((text, self.passes, *values))


class Draft:
    """A copy of a trial to edit. The arguments follow the entry's parameters."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial._replace(module=trial.module.clone())
        self.module = self._trial.module
        self.copies = dict(zip(trial.module.walk(), self.module.walk(), strict=True))
        self._parameters = self._trial.parameters
        self.values = dict(zip(self._parameters, trial.arguments or (), strict=False))

    def finish(self) -> Trial:
        trial = self._trial
        if trial.arguments is None or not (self._parameters or trial.parameters):
            return trial
        try:
            return trial._replace(arguments=tuple(map(self._value_of, trial.parameters)))
        except ir.Error:  # a type that no value can be made up for
            return trial._replace(arguments=None)

    def _value_of(self, parameter: ir.Value) -> Any:
        if parameter in self.values:
            return self.values[parameter]
        return Sampler([parameter.type], 0, may_overflow=False, is_index_narrow=True)(
            Recipe("small")
        )[0]


Change = Callable[[Draft], None]

"""Random GLSL control flow must keep its meaning as regions, and again once it is written."""

import random

import numpy as np
import pytest

import irkit
from irkit.formats.spirv import deserialize, serialize
from khronos import compiled, pipe, validate

SHADER = """#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer State { uint state[]; };
bool bit(uint s, int n) { return ((s >> n) & 1u) != 0u; }
void main() { uint s = state[0]; %s state[0] = s; }"""


class Program:
    """Each method gives a piece of GLSL, and a function that does the same to `self.s`.

    A statement's function returns None, or the jump that left it.
    """

    def __init__(self, seed):
        self.random, self.s, self.counters = random.Random(seed), 0, 0

    def condition(self):
        n, m, is_both = (
            self.random.randrange(9),
            self.random.randrange(9),
            self.random.random() < 0.5,
        )
        if n % 2:
            return f"bit(s, {n})", lambda: self.s >> n & 1
        join = all if is_both else any
        text = f"bit(s, {n}) {'&&' if is_both else '||'} bit(s, {m})"
        return text, lambda: join([self.s >> n & 1, self.s >> m & 1])

    def block(self, depth, jumps):
        parts = [self.statement(depth, jumps) for _ in range(self.random.randint(1, 2))]
        if depth < 3 and self.random.random() < 0.4:
            jump = self.random.choice(jumps)
            parts.append(("state[0] = s; " * (jump == "return") + f"{jump};", lambda: jump))
        return " ".join(text for text, _ in parts), lambda: _in_turn(parts)

    def statement(self, depth, jumps):
        kinds = [self.update, self.branch, self.branch, self.loop, self.switch]
        return self.random.choice(kinds if depth else kinds[:1])(depth - 1, jumps)

    def update(self, _depth, _jumps):
        addend = self.random.randrange(1000)
        return f"s = (s * 37u + {addend}u) % 1021u;", lambda: setattr(
            self, "s", (self.s * 37 + addend) % 1021
        )

    def branch(self, depth, jumps):
        (test, holds), (then, first) = self.condition(), self.block(depth, jumps)
        other, second = self.random.choice([self.block(depth, jumps), ("", lambda: None)])
        text = f"if ({test}) {{ {then} }}" + f" else {{ {other} }}" * bool(other)
        return text, lambda: first() if holds() else second()

    def loop(self, depth, _jumps):
        self.counters += 1
        i, tests_first = f"i{self.counters}", self.random.random() < 0.5
        test, holds = self.condition()
        body, step = self.block(depth, ["break", "continue", "break", "continue", "return"])

        def run():
            for count in range(3):
                if (count or tests_first) and not (count < 2 or holds()):
                    break
                if (jump := step()) in ("break", "return"):
                    return jump if jump == "return" else None
            return None

        going = f"{i} < 3 && ({i} < 2 || ({test}))"
        if tests_first:
            return f"for (int {i} = 0; {going}; {i}++) {{ {body} }}", run
        return f"int {i} = 0; do {{ {i}++; {body} }} while ({going});", run

    def switch(self, depth, jumps):
        cases = [self.block(depth, [*jumps, "break", "break"]) for _ in range(3)]
        labels = "case 0u", "case 1u", "default"
        text = " ".join(
            f"{label}: {{ {case[0]} }}" for label, case in zip(labels, cases, strict=True)
        )

        def run():
            jump = _in_turn(cases[self.s % 3 :])
            return None if jump == "break" else jump

        return f"switch (s % 3u) {{ {text} }}", run


def _in_turn(statements):
    return next(filter(None, (run() for _, run in statements)), None)


@pytest.mark.parametrize("seed", range(8))
def test_meaning_is_kept(seed, tmp_path):
    program = Program(seed)
    parts = [program.loop(3, []), program.branch(2, ["return"])]
    (path := tmp_path / "random.comp").write_text(SHADER % " ".join(text for text, _ in parts))
    # With variables turned into phis, values have to find their way out of the regions too.
    in_registers = pipe("spirv-opt", compiled(path), "--ssa-rewrite", "-", "-o", "-")
    for data in compiled(path), in_registers:
        validate(written := serialize(first := deserialize(data).module).data)
        for module in irkit.parse(str(first)), irkit.parse(str(deserialize(written).module)):
            for start in 0, 341, 682, 1019:
                program.s, state = start, np.array([start], np.int32)
                _in_turn(parts)
                irkit.run(module, "main", state)
                assert state[0] == program.s

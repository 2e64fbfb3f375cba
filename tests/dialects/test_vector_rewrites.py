"""Canonicalization must keep the meaning of random chains of ops that rearrange vectors."""

from math import prod
from random import Random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit


def spell(shape, element="i32"):
    """A shape of None is a scalar."""
    return element if shape is None else f"vector<{''.join(f'{n}x' for n in shape)}{element}>"


def listed(items):
    return f"[{', '.join(map(str, items))}]"


class Chain:
    """Each step takes a vector, mostly the latest, and returns the text and shape of a new one."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.element = self.random.choice(["i32", "i32", "i32", "i1"])
        self.lines, self.parameters, self.shapes = [], {}, {}

    def type(self, shape):
        return spell(shape, self.element)

    def shape(self, rank):
        return tuple(self.random.choice([1, 1, 2, 2, 3]) for _ in range(rank))

    def data(self, shape):
        most = 1 if self.element == "i1" else 999
        numbers = [self.random.randint(0, most) for _ in range(prod(shape or ()))]
        return np.array(numbers, bool if most == 1 else np.int32).reshape(shape or ())

    def line(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def define(self, text, shape):
        self.shapes[name := self.line(text)] = shape
        return name

    def parameter(self, type, argument):
        self.parameters[name := f"%p{len(self.parameters)}"] = type, argument
        return name

    def index(self, number):
        if self.random.random() < 0.7:
            return self.line(f"arith.constant {number} : index")
        return self.parameter("index", number)

    def position(self, shape):
        numbers = [self.random.randrange(size) for size in shape]
        return listed(self.index(n) if self.random.random() < 0.15 else n for n in numbers)

    def value(self, shape):
        """An earlier value of this shape, or a new one."""
        random, type, data = self.random, self.type(shape), self.data(shape)
        if (earlier := [v for v, s in self.shapes.items() if s == shape]) and random.random() < 0.5:
            return random.choice(earlier)
        kind = random.choice(["parameter", "parameter", "constant", "splat", "elements", "mask"])
        if kind == "constant":
            numbers = data.astype(int).tolist()
            text = numbers if shape is None else f"dense<{numbers}>"
            return self.define(f"arith.constant {text} : {type}", shape)
        if kind == "splat" and shape is not None:
            return self.define(
                f"vector.broadcast {self.value(None)} : {self.element} to {type}", shape
            )
        if kind == "elements" and shape is not None and data.size <= 8:
            elements = ", ".join(self.value(None) for _ in range(data.size))
            return self.define(f"vector.from_elements {elements} : {type}", shape)
        if kind in ("mask", "parameter") and shape and self.element == "i1":
            sizes = ", ".join(self.index(random.randint(-1, size + 1)) for size in shape)
            return self.define(f"vector.create_mask {sizes} : {type}", shape)
        self.shapes[name := self.parameter(type, data.item() if shape is None else data)] = shape
        return name

    def converted(self, text, shape, result):
        return f"{text} : {self.type(shape)} to {self.type(result)}", result

    def extract(self, v, shape):
        depth = self.random.randint(0, len(shape))
        result, position = shape[depth:] or None, self.position(shape[:depth])
        return f"vector.extract {v}{position} : {self.type(result)} from {self.type(shape)}", result

    def insert(self, v, shape):
        depth = self.random.randint(min(1, len(shape)), len(shape))
        part, position = shape[depth:] or None, self.position(shape[:depth])
        types = f"{self.type(part)} into {self.type(shape)}"
        return f"vector.insert {self.value(part)}, {v}{position} : {types}", shape

    def broadcast(self, v, shape):
        stretched = [self.random.randint(1, 3) if size == 1 else size for size in shape]
        result = (*self.shape(self.random.randint(0, max(0, 3 - len(shape)))), *stretched)
        return self.converted(f"vector.broadcast {v}", shape, result)

    def transpose(self, v, shape):
        order = self.random.sample(range(len(shape)), len(shape))
        result = tuple(shape[dim] for dim in order)
        return self.converted(f"vector.transpose {v}, {order}", shape, result)

    def shape_cast(self, v, shape):
        result, left = [], prod(shape)
        for _ in range(self.random.randint(0, 2)):
            result.append(self.random.choice([n for n in range(1, left + 1) if left % n == 0]))
            left //= result[-1]
        return self.converted(f"vector.shape_cast {v}", shape, (*result, left))

    def shuffle(self, v, shape):
        other = (self.random.choice([shape[0], 2]), *shape[1:]) if shape else ()
        count = shape[0] + other[0] if shape else 2
        mask = self.random.choices(range(count), k=self.random.randint(1, 4))
        types = f"{self.type(shape)}, {self.type(other)}"
        return f"vector.shuffle {v}, {self.value(other)} {mask} : {types}", (len(mask), *shape[1:])

    def block(self, shape):
        sizes = [self.random.choice([size, self.random.randint(1, size)]) for size in shape]
        offsets = [self.random.randint(0, a - b) for a, b in zip(shape, sizes, strict=True)]
        return offsets, sizes

    def extract_slice(self, v, shape):
        depth = self.random.randint(1, len(shape))
        offsets, sizes = self.block(shape[:depth])
        where = f"{{offsets = {offsets}, sizes = {sizes}, strides = {[1] * depth}}}"
        result = (*sizes, *shape[depth:])
        return self.converted(f"vector.extract_strided_slice {v} {where}", shape, result)

    def insert_slice(self, v, shape):
        offsets, sizes = self.block(shape)
        part = tuple(sizes[self.random.randrange(len(shape)) :])
        where = f"{{offsets = {offsets}, strides = {[1] * len(part)}}}"
        types = f"{self.type(part)} into {self.type(shape)}"
        return f"vector.insert_strided_slice {self.value(part)}, {v} {where} : {types}", shape

    def reassemble(self, v, shape):
        count = min(prod(shape), self.random.choice([2, 3, 4, 6]))
        if self.random.random() < 0.5:
            self.lines.append(
                f"{v}_{len(self.lines)}:{prod(shape)} = vector.to_elements {v} : {self.type(shape)}"
            )
            elements = [f"{v}_{len(self.lines) - 1}#{n}" for n in range(count)]
        else:
            types = f"{self.element} from {self.type(shape)}"
            places = list(np.ndindex(shape))[-count:]
            elements = [self.line(f"vector.extract {v}{listed(at)} : {types}") for at in places]
        return f"vector.from_elements {', '.join(elements)} : {self.type((count,))}", (count,)

    def build(self):
        v = self.value(self.shape(self.random.randint(1, 3)))
        results = []
        for _ in range(self.random.randint(2, 6)):
            if self.shapes[v] is None:
                results.append(v)
                v = self.random.choice([name for name, s in self.shapes.items() if s is not None])
            steps = [self.extract, self.insert, self.broadcast, self.transpose, self.shape_cast]
            steps += [self.extract, self.insert, self.shuffle, self.reassemble]
            steps += [self.extract_slice, self.insert_slice] if self.shapes[v] else []
            v = self.define(*self.random.choice(steps)(v, self.shapes[v]))
        types = ", ".join(self.type(self.shapes[name]) for name in [*results, v])
        parameters = ", ".join(f"{name}: {type}" for name, (type, _) in self.parameters.items())
        body = "\n  ".join([*self.lines, f"return {', '.join([*results, v])} : {types}"])
        return f"func.func @main({parameters}) -> ({types}) {{\n  {body}\n}}\n"


@settings(max_examples=200)
@given(st.integers(0, 2**32))
def test_canonicalize_keeps_the_meaning(seed):
    chain = Chain(seed)
    before = irkit.parse(chain.build())
    after = irkit.apply(before, "canonicalize{test-convergence}")
    arguments = [argument for _, argument in chain.parameters.values()]
    wanted, got = (irkit.run(module, "main", *arguments).values for module in (before, after))
    np.testing.assert_equal(got, wanted, err_msg=f"{before}\n{after}")


def test_a_huge_splat_is_not_written_out():
    huge = "vector<100000x100000xi32>"
    module = irkit.apply(
        f"""func.func @f() -> {huge} {{
          %one = arith.constant 1 : i32
          %zeros = arith.constant dense<0> : {huge}
          %flipped = vector.transpose %zeros, [1, 0] : {huge} to {huge}
          %r = vector.insert %one, %flipped[0, 0] : i32 into {huge}
          return %r : {huge}
        }}""",
        "canonicalize",
    )
    assert [op.name for op in module.walk() if op.dialect == "vector"] == ["vector.insert"]

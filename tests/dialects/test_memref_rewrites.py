"""A random chain of views must show the same elements as NumPy's, before and after each pass."""

from math import prod
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit import ir
from irkit.dialects import arith, func, memref


class Views:
    """Builds views of a buffer, and follows them in `array`."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        shape = tuple(random.choice([1, 2, 4, 6]) for _ in range(random.randint(1, 3)))
        self.whole = self.array = np.arange(prod(shape), dtype=np.int32).reshape(shape)
        # Argument n + 1 holds the number n, which no pass can know.
        self.block = ir.Block([ir.MemRefType(self.forget(shape), ir.i32), *[ir.index] * 7])
        self.view = self.block.arguments[0]

    def forget(self, numbers):
        return tuple(ir.DYNAMIC if self.random.random() < 0.3 else n for n in numbers)

    def size(self, number):
        kind = self.random.random()
        if kind < 0.2 and number < 7:
            return self.block.arguments[1 + number]
        return (
            self.block.insert(arith.Constant.of(ir.index, number)).result if kind < 0.4 else number
        )

    def subview(self):
        cuts = []
        for size in self.array.shape:
            start, step = (
                self.random.choice([0, self.random.randrange(size)]),
                self.random.choice([1, 1, 2]),
            )
            cuts.append(
                range(start, self.random.choice([size, self.random.randint(start + 1, size)]), step)
            )
        self.array = self.array[tuple(slice(cut.start, cut.stop, cut.step) for cut in cuts)]
        lists = zip(*[map(self.size, (cut.start, len(cut), cut.step)) for cut in cuts], strict=True)
        op = memref.SubView.of(self.view, *lists)
        type, layout = op.result.type, op.result.type.layout
        if type.rank > 1 and type.shape[0] == 1 and self.random.random() < 0.7:
            layout = layout.replace(strides=layout.strides[1:])
            op.result.set_type(type.replace(shape=type.shape[1:], layout=layout))
            self.array = self.array[0]
        return op

    def cast(self):
        type = self.view.type.replace(shape=self.forget(self.array.shape))
        if isinstance(layout := type.layout, ir.StridedLayout):
            type = type.replace(
                layout=ir.StridedLayout(self.forget(layout.strides), *self.forget([layout.offset]))
            )
        return memref.Cast(self.view, result_types=[type])

    def transpose(self):
        order = self.random.sample(range(self.array.ndim), self.array.ndim)
        self.array = self.array.transpose(order)
        return memref.Transpose.of(self.view, order)

    def expand(self):
        shape, sizes, groups = [], [], []
        for size, static in zip(self.array.shape, self.view.type.shape, strict=True):
            factor = self.random.choice([n for n in range(1, size + 1) if size % n == 0])
            parts = self.random.choice([[size], [factor, size // factor]])
            groups.append(range(len(shape), len(shape) + len(parts)))
            shape += parts
            if static == ir.DYNAMIC:
                parts = [self.size(part) for part in parts]
                if all(isinstance(part, int) for part in parts):
                    parts[0] = self.block.insert(arith.Constant.of(ir.index, parts[0])).result
            sizes += parts
        self.array = self.array.reshape(shape)
        return memref.ExpandShape.of(self.view, groups, sizes)

    def collapse(self):
        at, shape, strides = (
            self.random.randrange(self.array.ndim),
            self.array.shape,
            self.array.strides,
        )
        if at == 0 or (
            1 not in shape[at - 1 : at + 1] and strides[at - 1] != shape[at] * strides[at]
        ):
            return self.cast()
        groups = [[dim] for dim in range(len(shape))]
        groups[at - 1 : at + 1] = [[at - 1, at]]
        try:
            op = memref.CollapseShape.of(self.view, groups)
        except ir.Invalid:  # the type alone does not show that they are contiguous
            return self.cast()
        self.array = self.array.reshape([prod(shape[dim] for dim in group) for group in groups])
        return op

    def build(self):
        steps = [self.subview, self.cast, self.transpose, self.expand, self.collapse, self.collapse]
        if self.random.random() < 0.3:  # only these keep the identity layout
            steps = [self.cast, self.expand, self.collapse, self.collapse]
        for _ in range(self.random.randint(1, 4)):
            self.view = self.block.insert(self.random.choice(steps)()).result
        self.block.insert(func.Return([self.view]))
        signature = ir.FunctionType(ir.types_of(self.block.arguments), (self.view.type,))
        return irkit.parse(str(func.Func("main", signature, body=ir.Region(self.block))))


@pytest.mark.parametrize("pipeline", ["canonicalize", "expand-strided-metadata,canonicalize"])
@settings(max_examples=100)
@given(st.integers(0, 2**32))
def test_views_show_the_same_elements(pipeline, seed):
    views = Views(seed)
    before = views.build()
    for module in before, irkit.apply(before, pipeline):
        [shown] = irkit.run(module, "main", views.whole, *range(7)).values
        np.testing.assert_array_equal(shown, views.array, err_msg=f"{before}\n{module}")


def test_a_chain_of_casts_takes_few_rewrites_bottom_up():
    types, links = ("memref<?xi32>", "memref<4xi32>"), 300
    lines = [f"func.func @f(%m0: {types[0]}, %i: index, %x: i32) {{"]
    for n in range(links):
        old, new = types[n % 2], types[1 - n % 2]
        lines += [f"%m{n + 1} = memref.cast %m{n} : {old} to {new}"]
        lines += [f"memref.store %x, %m{n + 1}[%i] : {new}"]
    trace = irkit.trace("\n".join([*lines, "return }"]), "canonicalize{top-down=false}")
    assert "memref.cast" not in str(trace.result)
    assert len(trace.passes[0].rewrites) < 5 * links

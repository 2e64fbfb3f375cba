"""Convolutions and poolings: a window slides over the first input."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from irkit import ir
from irkit.define import Value, attribute, kinds
from irkit.dialects.linalg.contractions import SumOfProducts
from irkit.dialects.linalg.named import LaidOut, Layout
from irkit.dialects.linalg.scalars import Scalars


class _Steps(kinds.Kind):
    """A number for each dimension of the window. It shows as a tuple."""

    def __init__(self, count: int) -> None:
        summary = f"64-bit signless int elements attribute of shape [{count}]"
        super().__init__(summary, ir.DenseElementsAttr)
        self.count = count

    def accepts(self, attribute: ir.Attribute) -> bool:
        if not isinstance(attribute, ir.DenseElementsAttr):
            return False
        return attribute.type.element is ir.i64 and attribute.type.shape == (self.count,)

    def wrap(self, value: Iterable[int]) -> ir.Attribute:
        return ir.DenseElementsAttr.of(ir.TensorType((self.count,), ir.i64), value)

    def unwrap(self, attribute: ir.DenseElementsAttr) -> tuple[int, ...]:
        return tuple(attribute.expanded())


class Windowed(LaidOut):
    """`strides` says how far the window moves, and `dilations` how far apart its elements are."""

    strides: tuple[int, ...] | None = attribute(default=None, kw_only=True)
    dilations: tuple[int, ...] | None = attribute(default=None, kw_only=True)

    @property
    def indexing_maps(self) -> Sequence[ir.AffineMap]:
        return self.layout.maps(self.strides or (), self.dilations or ())


class Pooling(Windowed):
    """Combines the elements in each window. The second input gives only the window's shape."""

    function: ClassVar[str]

    def compute(self, scalars: Scalars, inputs: Sequence[Value], init: Value) -> Value:
        element = scalars.cast(inputs[0], init.type, self.function.endswith("_unsigned"))
        return scalars.apply(self.function, init, element)


class Conv1D(SumOfProducts, LaidOut, name="linalg.conv_1d"):
    """Adds a convolution along one dimension, with no channels, to the init."""

    layout = Layout("w,W->w")


class Conv2D(SumOfProducts, LaidOut, name="linalg.conv_2d"):
    """Adds a convolution along two dimensions, with no channels, to the init."""

    layout = Layout("hw,HW->hw")


class Conv3D(SumOfProducts, LaidOut, name="linalg.conv_3d"):
    """Adds a convolution along three dimensions, with no channels, to the init."""

    layout = Layout("dhw,DHW->dhw")


# n is the batch, g the group, c the channel, f the filter and m the channel's multiplier.
# A row has the layout, the order of the loops if it is unusual, and whether there is a `_q` form.
_CONVOLUTIONS = {
    "conv_1d_nwc_wcf": ("nwc,Wcf->nwf", "", False),
    "conv_1d_ncw_fcw": ("ncw,fcW->nfw", "", False),
    "conv_2d_nhwc_hwcf": ("nhwc,HWcf->nhwf", "", True),
    "conv_2d_nhwc_fhwc": ("nhwc,fHWc->nhwf", "", True),
    "conv_2d_nchw_fchw": ("nchw,fcHW->nfhw", "", True),
    "conv_2d_ngchw_fgchw": ("ngchw,fgcHW->ngfhw", "", False),
    "conv_2d_ngchw_gfchw": ("ngchw,gfcHW->ngfhw", "", True),
    "conv_2d_nhwgc_gfhwc": ("nhwgc,gfHWc->nhwgf", "", True),
    "conv_3d_ndhwc_dhwcf": ("ndhwc,DHWcf->ndhwf", "", True),
    "conv_3d_ncdhw_fcdhw": ("ncdhw,fcDHW->nfdhw", "", False),
    "depthwise_conv_1d_nwc_wc": ("nwc,Wc->nwc", "", False),
    "depthwise_conv_1d_ncw_cw": ("ncw,cW->ncw", "nwcW", False),
    "depthwise_conv_1d_nwc_wcm": ("nwc,Wcm->nwcm", "", False),
    "depthwise_conv_2d_nhwc_hwc": ("nhwc,HWc->nhwc", "", True),
    "depthwise_conv_2d_nchw_chw": ("nchw,cHW->nchw", "nhwcHW", False),
    "depthwise_conv_2d_nhwc_hwcm": ("nhwc,HWcm->nhwcm", "", True),
    "depthwise_conv_3d_ndhwc_dhwc": ("ndhwc,DHWc->ndhwc", "ndhwDHWc", False),
    "depthwise_conv_3d_ncdhw_cdhw": ("ncdhw,cDHW->ncdhw", "ndhwDHWc", False),
    "depthwise_conv_3d_ndhwc_dhwcm": ("ndhwc,DHWcm->ndhwcm", "ndhwmDHWc", False),
}
_POOLINGS = {
    "nwc": "sum max min max_unsigned min_unsigned",
    "ncw": "sum max",
    "nhwc": "sum max min max_unsigned min_unsigned",
    "nchw": "sum max",
    "ndhwc": "sum max min",
}
_FUNCTIONS = {"sum": "add", "max": "max_signed", "min": "min_signed"}


def _define(name: str, bases: tuple[type[ir.Op], ...], layout: Layout, **members: Any) -> None:
    steps, title = _Steps(len(layout.windows)), name.title().replace("_", "")
    for key in "strides", "dilations":
        members[key] = attribute(steps, default=None, kw_only=True)
    members |= {"layout": layout, "__module__": __name__}
    metaclass: Any = type(ir.Op)
    globals()[title] = metaclass(title, bases, members, name=f"linalg.{name}")


def _define_all() -> None:
    bases = (SumOfProducts, Windowed)
    for name, (operands, loops, is_quantizable) in _CONVOLUTIONS.items():
        summary = f"Adds the convolution `{operands}` to the init."
        _define(name, bases, Layout(operands, loops), __doc__=summary)
        if is_quantizable:
            summary = f"A `linalg.{name}` whose last two inputs are zero points of the first two."
            layout = Layout(operands.replace("->", ",,->"), loops)
            _define(f"{name}_q", bases, layout, __doc__=summary)
    for image, reductions in _POOLINGS.items():
        layout = Layout(f"{image},{image.replace('c', '')[1:].upper()}->{image}")
        for kind in reductions.split():
            summary = f"The `{kind}` of the init and each window, which the second input shapes."
            members = {"function": _FUNCTIONS.get(kind, kind), "__doc__": summary}
            _define(f"pooling_{image}_{kind}", (Pooling,), layout, **members)


_define_all()

"""The examples in the ops' documentation, which are written out from a table.

A row has the operands, the attributes and the results. An operand is a tensor's shape and element,
`number:element` for a constant, or a list for a shape. A result is a tensor, or a shape's length.
"""

from __future__ import annotations

import inspect

from irkit.ir import registry

_STEPS = "stride = array<i64: 2, 1>"
_POOL = f"kernel = array<i64: 2, 3>, pad = array<i64: 1, 0, 1, 1>, {_STEPS}"
_CONV = f"acc_type = f32, dilation = array<i64: 1, 2>, pad = array<i64: 1, 0, 1, 1>, {_STEPS}"
_ZEROS = "0.0:f32 0.0:f32"
_BLOCKS, _BY_32 = "1x2x64xf8E4M3FN 1x2x2xf8E8M0FNU", "block_size = BLOCK_SIZE_32"
_AXIS = "axis = 1 : i32"

_TABLE = {
    "abs ceil floor exp log reciprocal rsqrt cos sin erf sigmoid tanh identity": "2x3xf32||2x3xf32",
    "bitwise_not clz": "2x3xi32||2x3xi32",
    "logical_not": "2x3xi1||2x3xi1",
    "add sub pow": "2x3xf32 1x3xf32||2x3xf32",
    "maximum minimum": "2x3xf32 1x3xf32|nan_mode = IGNORE|2x3xf32",
    "intdiv bitwise_and bitwise_or bitwise_xor": "2x3xi32 1x3xi32||2x3xi32",
    "logical_left_shift logical_right_shift": "2x3xi8 1x3xi8||2x3xi8",
    "arithmetic_right_shift": "2x3xi8 1x3xi8|round = true|2x3xi8",
    "logical_and logical_or logical_xor": "2x3xi1 1x3xi1||2x3xi1",
    "equal greater greater_equal": "2x3xf32 1x3xf32||2x3xi1",
    "select": "2x1xi1 2x3xf32 1x3xf32||2x3xf32",
    "clamp": "2x3xf32|max_val = 6.0 : f32, min_val = 0.0 : f32|2x3xf32",
    "mul": "2x3xi32 1x3xi32 2:i8||2x3xi32",
    "negate": "2x3xi8 5:i8 -3:i8||2x3xi8",
    "table": "2x3xi8 256xi8||2x3xi8",
    "reduce_all reduce_any": f"2x3xi1|{_AXIS}|2x1xi1",
    "reduce_max reduce_min reduce_product reduce_sum": f"2x3xf32|{_AXIS}|2x1xf32",
    "argmax": f"2x3xf32|{_AXIS}|2xi32",
    "max_pool2d": f"1x5x4x2xf32|{_POOL}|1x3x4x2xf32",
    "avg_pool2d": f"1x5x4x2xi8 5:i8 -3:i8|acc_type = i32, {_POOL}|1x3x4x2xi8",
    "conv2d": f"1x5x4x2xf32 3x2x3x2xf32 3xf32 {_ZEROS}|{_CONV}|1x3x2x3xf32",
    "depthwise_conv2d": f"1x5x4x2xf32 2x3x2x3xf32 6xf32 {_ZEROS}|{_CONV}|1x3x2x6xf32",
    "conv3d": "1x3x4x4x2xi8 3x2x2x2x2xi8 3xi32 5:i8 -3:i8|acc_type = i32, "
    "dilation = array<i64: 1, 1, 2>, pad = array<i64: 1, 0, 0, 0, 0, 1>, "
    "stride = array<i64: 1, 2, 1>|1x3x2x3x3xi32",
    "transpose_conv2d": f"1x3x4x2xf32 3x2x3x2xf32 3xf32 {_ZEROS}|"
    f"acc_type = f32, out_pad = array<i64: 1, 0, -1, 0>, {_STEPS}|1x7x5x3xf32",
    "matmul": "2x3x4xi8 2x4x5xi8 5:i8 -3:i8||2x3x5xi32",
    "matmul_t_block_scaled": f"{_BLOCKS} {_BLOCKS}|{_BY_32}|1x2x2xf32",
    "fft2d": "1x4x8xf32 1x4x8xf32|inverse = false|1x4x8xf32 1x4x8xf32",
    "rfft2d": "1x4x8xf32||1x4x5xf32 1x4x5xf32",
    "concat": f"2x3xf32 2x1xf32|{_AXIS}|2x4xf32",
    "pad": "2x3xf32 [1,0,2,1] 0.5:f32||3x6xf32",
    "reshape": "2x3xf32 [3,-1]||3x2xf32",
    "slice": "4x5xf32 [1,2] [2,3]||2x3xf32",
    "tile": "2x3xf32 [3,2]||6x6xf32",
    "reverse": f"2x3xf32|{_AXIS}|2x3xf32",
    "transpose": "2x3x4xf32|perms = array<i32: 2, 0, 1>|4x2x3xf32",
    "gather": "2x5x3xf32 2x4xi32||2x4x3xf32",
    "scatter": "2x5x3xf32 2x4xi32 2x4x3xf32||2x5x3xf32",
    "resize": "1x3x4x2xf32 [4,2,4,2] [-1,-1] [1,1]|mode = BILINEAR|1x6x8x2xf32",
    "cast": "2x3xf32||2x3xi8",
    "rescale": "2x3xi32 1518500250:i32 33:i8 0:i32 -3:i8|input_unsigned = false, "
    "output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, "
    "scale32 = true|2x3xi8",
    "apply_scale": "1xi32 1518500250:i32 33:i8|rounding_mode = SINGLE_ROUND|1xi32",
    "cast_from_block_scaled": f"{_BLOCKS}|{_BY_32}|1x2x64xf32",
    "cast_to_block_scaled": f"1x2x64xf32|{_BY_32}|{_BLOCKS}",
    "custom": '4xf32|domain_name = "mine", implementation_attrs = "", operator_name = "sort"|4xf32',
    "dim": f"2x?xf32|{_AXIS}|1",
    "concat_shape": "[2,3] [4]||3",
    "slice_shape": "[2,3,4] 1:i32 2:i32||2",
    "add_shape sub_shape mul_shape max_shape min_shape": "[7,8] [2,4]||2",
    "div_ceil_shape div_floor_shape mod_shape": "[7,8] [2,4]||2",
    "exp2_shape log2_ceil_shape log2_floor_shape": "[7,8]||2",
}


def _operand(name: str, written: str) -> tuple[str, str | None]:
    """Its type, and the op that defines it unless it is an argument."""
    if written.startswith("["):
        length = written.count(",") + 1
        type, values = f"!tosa.shape<{length}>", f"dense<{written}> : tensor<{length}xindex>"
        return type, f"{name} = tosa.const_shape {{values = {values}}} : () -> {type}"
    number, _, element = written.rpartition(":")
    if not number:
        return f"tensor<{element}>", None
    type = f"tensor<1x{element}>"
    return type, f'{name} = "tosa.const"() <{{values = dense<{number}> : {type}}}> : () -> {type}'


def example(name: str, row: str) -> str:
    """A function `@f` that returns the results of one op."""
    operands, attributes, results = row.split("|")
    inputs = {f"%{x}": _operand(f"%{x}", each) for x, each in zip("abcde", operands.split())}  # noqa: B905
    types = [f"!tosa.shape<{x}>" if x.isdigit() else f"tensor<{x}>" for x in results.split()]
    outputs, returned = ", ".join(["%r", "%s"][: len(types)]), ", ".join(types)
    arguments = ", ".join([f"{x}: {type}" for x, (type, op) in inputs.items() if op is None])
    lines = [
        f"func.func @f({arguments}) -> ({returned}) {{",
        *[op for _, op in inputs.values() if op],
        f"{outputs} = tosa.{name} {', '.join(inputs)}{attributes and f' {{{attributes}}}'}",
        f"  : ({', '.join([type for type, _ in inputs.values()])}) -> ({returned})",
        f"return {outputs} : {returned}",
    ]
    return "\n  ".join(lines) + "\n}"


ROWS = {name: row for names, row in _TABLE.items() for name in names.split()}


def document() -> None:
    for name, row in ROWS.items():
        cls = registry.ops[f"tosa.{name}"]
        cls.__doc__ = f"{inspect.cleandoc(cls.__doc__ or '')}\n\n{example(name, row)}"

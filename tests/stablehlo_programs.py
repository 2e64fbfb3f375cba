"""Random programs of one StableHLO op. Each maker takes a generator, and gives text and arguments."""

import math

import numpy as np

DTYPES = {
    "i1": "?",
    "i8": "i1",
    "i32": "i4",
    "i64": "i8",
    "ui8": "u1",
    "ui32": "u4",
    "ui64": "u8",
    "f16": "f2",
    "f32": "f4",
    "f64": "f8",
    "complex<f64>": "c16",
}
_ELEMENTS = {np.dtype(dtype): element for element, dtype in DTYPES.items()}
INTEGERS = ["i8", "i32", "i64", "ui8", "ui32", "ui64"]
NUMBERS = [*INTEGERS, "f32", "f64"]
MAKERS = []


def maker(function):
    MAKERS.append(function)
    return function


def array_of(values, element):
    return np.array(values, DTYPES[element])


def tensor(shape, element):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def ints(values):
    return f"array<i64: {', '.join(map(str, values))}>" if len(values) else "array<i64>"


def program(op, attributes, arguments, results, regions=()):
    types = [tensor(x.shape, _ELEMENTS[x.dtype]) for x in arguments]
    names = [f"%a{i}" for i in range(len(types))]
    given, regions = ", ".join(results), f"({', '.join(regions)})" if regions else ""
    return f"""func.func @main({", ".join(map("{}: {}".format, names, types))}) -> ({given}) {{
  %r:{len(results)} = "{op}"({", ".join(names)}) {regions} {{{attributes}}}
      : ({", ".join(types)}) -> ({given})
  return {", ".join(f"%r#{i}" for i in range(len(results)))} : {given}
}}"""


def _case(op, attributes, arguments, shape, element, regions=()):
    text = program(f"stablehlo.{op}", attributes, arguments, [tensor(shape, element)], regions)
    return text, arguments


def _pick(random, choices):
    return choices[random.integers(len(choices))]


def _sizes(random, count, low=1, high=4):
    return random.integers(low, high + 1, count).tolist()


def _small(random, shape, element, low=-4, high=9):
    """Whole numbers, so that sums are exact in any order. Negative ones wrap if unsigned."""
    return np.asarray(random.integers(low, high, shape)).astype(DTYPES[element])


def _extremes(element):
    dtype = np.dtype(DTYPES[element])
    if dtype.kind in "iu":
        low, high, width = np.iinfo(dtype).min, np.iinfo(dtype).max, 8 * dtype.itemsize
        values = [low, low + 1, high, high // 2 + 1, 0, 1, 2, 3, width - 1, width]
        return np.array(values + [-1, -3] * bool(low), dtype)
    values = [math.nan, math.inf, -math.inf, 0.0, -0.0, 0.5, 1, -1.5, 2.5, 127.5, 256, -129, 6e4]
    return np.array(values, dtype)


def _body(op, element):
    type = tensor((), element)
    if op in ("LT", "GE", "GT"):
        op, result = f"compare {op},", "tensor<i1>"
    else:
        result = type
    return f"""{{ ^bb0(%x: {type}, %y: {type}):
      %z = stablehlo.{op} %x, %y : ({type}, {type}) -> {result}
      stablehlo.return %z : {result} }}"""


def _pairs(element):
    return list(np.meshgrid(*[_extremes(element)] * 2))


@maker
def binary(random):
    element, ops = _pick(random, NUMBERS), ["divide", "remainder", "power", "maximum", "minimum"]
    if element in INTEGERS:
        ops += ["shift_left", "shift_right_logical", "shift_right_arithmetic", "multiply", "xor"]
    return _case(_pick(random, ops), "", pairs := _pairs(element), pairs[0].shape, element)


@maker
def unary(random):
    element = _pick(random, ["i8", "i64", "f32", "f64"])
    ops = ["not", "popcnt", "count_leading_zeros"]
    if element not in INTEGERS:
        ops = ["round_nearest_afz", "round_nearest_even", "logistic", "cbrt", "rsqrt", "ceil"]
    x = _extremes(element)
    return _case(_pick(random, [*ops, "sign", "abs", "negate"]), "", [x], x.shape, element)


@maker
def compare(random):
    element, direction = (
        _pick(random, [*NUMBERS, "i1"]),
        _pick(random, ["EQ", "NE", "LT", "LE", "GT", "GE"]),
    )
    attributes = f"comparison_direction = #stablehlo<comparison_direction {direction}>"
    if element.startswith("f") and random.integers(2):
        attributes += ", compare_type = #stablehlo<comparison_type TOTALORDER>"
    return _case("compare", attributes, pairs := _pairs(element), pairs[0].shape, "i1")


@maker
def convert(random):
    x = _extremes(_pick(random, [*NUMBERS, "i1", "f16"]))
    return _case("convert", "", [x], x.shape, _pick(random, list(DTYPES)))


@maker
def bitcast(random):
    old, new = _pick(random, INTEGERS), _pick(random, INTEGERS)
    a, b = (np.dtype(DTYPES[element]).itemsize for element in (old, new))
    x = _small(random, [2] + [b // a] * (b > a), old, -(1 << 62), 1 << 62)
    return _case("bitcast_convert", "", [x], [2] + [a // b] * (a > b), new)


@maker
def reduce_precision(random):
    x = np.append(_extremes("f32"), np.ldexp(random.normal(size=20), range(-10, 10))).astype("f4")
    exponent, mantissa = random.integers(2, 10), random.integers(0, 8)
    attributes = f"exponent_bits = {exponent} : i32, mantissa_bits = {mantissa} : i32"
    return _case("reduce_precision", attributes, [x], x.shape, "f32")


@maker
def reshape(random):
    factors, shapes = _sizes(random, random.integers(5), 1, 3), []
    for _ in range(2):
        cuts = sorted(random.integers(0, len(factors) + 1, random.integers(4)))
        shapes.append([int(part.prod()) for part in np.split(random.permutation(factors), cuts)])
    shapes[0] = [] if math.prod(factors) == 1 else shapes[0]
    old, new = random.permutation(2)
    return _case("reshape", "", [_small(random, shapes[old], "ui8")], shapes[new], "ui8")


def _dilated(size, step):
    return max((size - 1) * step + 1, 0)


@maker
def pad(random):
    shape, steps = _sizes(random, 2, 0, 5), _sizes(random, 2, 1, 3)
    lows, highs = _sizes(random, 2, -3, 3), _sizes(random, 2, -3, 3)
    inner = list(map(_dilated, shape, steps))
    highs = [max(high, -low - size) for low, high, size in zip(lows, highs, inner, strict=True)]
    attributes = (
        f"edge_padding_low = {ints(lows)}, edge_padding_high = {ints(highs)}, "
        f"interior_padding = {ints([step - 1 for step in steps])}"
    )
    arguments = [_small(random, shape, "ui8"), array_of(200, "ui8")]
    return _case("pad", attributes, arguments, np.sum([lows, highs, inner], 0), "ui8")


def _indices(random, shape):
    element = _pick(random, INTEGERS)
    far = random.choice(_extremes(element), shape)
    return np.where(random.random(shape) < 0.2, far, _small(random, shape, element, -1, 4))


@maker
def dynamic_slice(random):
    shape, starts = _sizes(random, 2, 1, 5), list(map(np.asarray, _indices(random, [2])))
    x, sizes = _small(random, shape, "f32"), [random.integers(size + 1) for size in shape]
    if random.integers(2):
        return _case("dynamic_slice", f"slice_sizes = {ints(sizes)}", [x, *starts], sizes, "f32")
    return _case(
        "dynamic_update_slice", "", [x, _small(random, sizes, "f32"), *starts], shape, "f32"
    )


def _windows(random):
    """For a gather or a scatter: an operand, indices, slice sizes, and how the windows lie."""
    shape, order = _sizes(random, 3, 2, 4), random.permutation(3).tolist()
    batching = order[: random.integers(2)]
    rest = order[len(batching) :]
    collapsed = sorted(i for i in rest if random.integers(2))
    mapped = rest[: random.integers(1, len(rest) + 1)]
    spanned = sorted({*rest} - {*collapsed})
    sizes = [int(random.integers(1, shape[i] + 1)) if i in spanned else 1 for i in range(3)]
    batch = _sizes(random, random.integers(2), 1, 3) + [shape[i] for i in batching]
    axis = int(random.integers(len(batch) + 1))
    is_implied = axis == len(batch) and len(mapped) == 1 and random.integers(2)
    indices = _indices(random, batch if is_implied else [*batch[:axis], len(mapped), *batch[axis:]])
    paired = [len(batch) - (axis == len(batch))] * len(batching)
    offsets = sorted(random.permutation(len(batch) + len(spanned))[: len(spanned)].tolist())
    for offset, i in zip(offsets, spanned, strict=True):
        batch.insert(offset, sizes[i])
    numbers = offsets, collapsed, batching, paired, mapped, axis
    return _small(random, shape, "ui8"), indices, sizes, batch, numbers


@maker
def gather(random):
    x, indices, sizes, shape, numbers = _windows(random)
    attributes = (
        "dimension_numbers = #stablehlo.gather<offset_dims = {}, collapsed_slice_dims = {}, "
        "operand_batching_dims = {}, start_indices_batching_dims = {}, start_index_map = {}, "
        "index_vector_dim = {}>, slice_sizes = {}"
    ).format(*numbers, ints(sizes))
    return _case("gather", attributes, [x, indices], shape, "ui8")


@maker
def scatter(random):
    x, indices, _, shape, numbers = _windows(random)
    attributes = (
        "scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = {}, "
        "inserted_window_dims = {}, input_batching_dims = {}, scatter_indices_batching_dims = {}, "
        "scatter_dims_to_operand_dims = {}, index_vector_dim = {}>"
    ).format(*numbers)
    arguments, op = [x, indices, _small(random, shape, "ui8")], _pick(random, ["add", "maximum"])
    return _case("scatter", attributes, arguments, x.shape, "ui8", [_body(op, "ui8")])


@maker
def reduce(random):
    shape, element = _sizes(random, 3, 0, 3), _pick(random, NUMBERS)
    dimensions = random.permutation(3)[: random.integers(4)]
    arguments = [_small(random, shape, element), array_of(0, element)]
    kept, body = np.delete(shape, dimensions), _body(_pick(random, ["add", "maximum"]), element)
    return _case("reduce", f"dimensions = {ints(dimensions)}", arguments, kept, element, [body])


def _slide(random, shape, window, most_dilation, least_padding):
    """Attributes of windows that slide over two dimensions, and how many positions they have."""
    strides, edges = _sizes(random, 2, 1, 3), random.integers(least_padding, 3, (2, 2))
    steps, gaps = _sizes(random, 2, 1, most_dilation), _sizes(random, 2, 1, most_dilation)
    room = edges.sum(1) + list(map(_dilated, shape, steps)) - list(map(_dilated, window, gaps))
    common = (
        f"window_strides = {ints(strides)}, padding = dense<{edges.tolist()}> : tensor<2x2xi64>"
    )
    return common, ints(steps), ints(gaps), np.maximum(room // strides + 1, 0).tolist()


@maker
def reduce_window(random):
    shape, window, element = (
        _sizes(random, 2, 2, 6),
        _sizes(random, 2, 1, 3),
        _pick(random, NUMBERS),
    )
    common, steps, gaps, counts = _slide(random, shape, window, 2, -1)
    attributes = (
        f"{common}, base_dilations = {steps}, window_dilations = {gaps}, "
        f"window_dimensions = {ints(window)}"
    )
    arguments = [_small(random, shape, element), array_of(0, element)]
    body = _body(_pick(random, ["add", "maximum"]), element)
    return _case("reduce_window", attributes, arguments, counts, element, [body])


@maker
def select_and_scatter(random):
    shape, window, element = (
        _sizes(random, 2, 2, 6),
        _sizes(random, 2, 1, 3),
        _pick(random, NUMBERS),
    )
    common, _, _, counts = _slide(random, shape, window, 1, -1)
    arguments = [
        _small(random, shape, element),
        _small(random, counts, element),
        array_of(0, element),
    ]
    bodies = [_body(_pick(random, ["GE", "GT", "LT"]), element), _body("add", element)]
    attributes = f"{common}, window_dimensions = {ints(window)}"
    return _case("select_and_scatter", attributes, arguments, shape, element, bodies)


def _laid_out(random, names, sizes):
    order = random.permutation(len(names))
    return f"[{', '.join(names[i] for i in order)}]", [sizes[i] for i in order]


@maker
def convolution(random):
    shape, window, element = (
        _sizes(random, 2, 2, 5),
        _sizes(random, 2, 1, 3),
        _pick(random, NUMBERS),
    )
    common, steps, gaps, counts = _slide(random, shape, window, 2, -1)
    by_feature, by_batch = _pick(random, [(1, 1), (2, 1), (1, 2)])
    batch, channels, filters = _sizes(random, 3, 1, 2)
    filters *= by_feature * by_batch
    lhs, lhs_shape = _laid_out(random, "bf01", [batch * by_batch, channels * by_feature, *shape])
    rhs, rhs_shape = _laid_out(random, "oi01", [filters, channels, *window])
    result, result_shape = _laid_out(random, "bf01", [batch, filters, *counts])
    attributes = (
        f"{common}, lhs_dilation = {steps}, rhs_dilation = {gaps}, "
        f"window_reversal = array<i1: {_pick(random, ['true', 'false'])}, false>, "
        f"dimension_numbers = #stablehlo.conv<{lhs}x{rhs}->{result}>, "
        f"feature_group_count = {by_feature} : i64, batch_group_count = {by_batch} : i64"
    )
    arguments = [_small(random, each, element) for each in (lhs_shape, rhs_shape)]
    return _case("convolution", attributes, arguments, result_shape, element)


@maker
def dot_general(random):
    old, new = _pick(random, [("ui8", "ui32"), ("i8", "i32"), ("f16", "f16"), ("i1", "i1")])
    batch, summed, *free = (_sizes(random, random.integers(3), 1, 3) for _ in range(4))
    arguments, places, shape = [], [], list(batch)
    for own in free:
        sizes = [*batch, *summed, *own]
        order = random.permutation(len(sizes)).tolist()
        arguments.append(_small(random, [sizes[i] for i in order], old))
        places.append([order.index(i) for i in range(len(batch) + len(summed))])
        shape += [sizes[i] for i in order if i >= len(batch) + len(summed)]
    attributes = (
        "dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = {}, "
        "rhs_batching_dimensions = {}, lhs_contracting_dimensions = {}, "
        "rhs_contracting_dimensions = {}>"
    ).format(*[at[: len(batch)] for at in places], *[at[len(batch) :] for at in places])
    return _case("dot_general", attributes, arguments, shape, new)


@maker
def sort(random):
    shape, element = _sizes(random, 2, 1, 11), _pick(random, NUMBERS)
    keys = _small(random, shape, element)
    if random.integers(2):
        count = random.integers(shape[1] + 1)
        results = [tensor([shape[0], count], each) for each in (element, "i32")]
        return program("chlo.top_k", f"k = {count} : i64", [keys], results), [keys]
    body = _body(_pick(random, ["LT", "GT"]), element)
    body = body.replace("):", ", %u: tensor<i32>, %v: tensor<i32>):", 1)
    arguments = [keys, _small(random, shape, "i32", 0, 1000)]
    attributes = f"dimension = {random.integers(-2, 2)} : i64, is_stable = true"
    results = [tensor(shape, element), tensor(shape, "i32")]
    return program("stablehlo.sort", attributes, arguments, results, [body]), arguments


@maker
def fft(random):
    shape, kind = _sizes(random, 2, 1, 12), _pick(random, ["FFT", "IFFT", "RFFT", "IRFFT"])
    lengths, half = shape[random.integers(2) :], [shape[0], shape[1] // 2 + 1]
    x = random.normal(size=half if kind == "IRFFT" else shape)
    x = x if kind == "RFFT" else x + 1j * random.normal(size=x.shape)
    attributes = f"fft_type = #stablehlo<fft_type {kind}>, fft_length = {ints(lengths)}"
    element = "f64" if kind == "IRFFT" else "complex<f64>"
    return _case("fft", attributes, [x], half if kind == "RFFT" else shape, element)


@maker
def batch_norm(random):
    shape = _sizes(random, random.integers(1, 4), 2, 4)
    axis, kind = random.integers(len(shape)), _pick(random, ["inference", "training", "grad"])
    features = [shape[axis]]
    more = {"inference": [features] * 2, "training": [], "grad": [features, shape]}[kind]
    arguments = [random.uniform(0.5, 2, each) for each in (shape, features, features, *more)]
    results = [tensor(shape, "f64")] + [tensor(features, "f64")] * 2 * (kind != "inference")
    attributes = f"epsilon = 0.125 : f32, feature_index = {axis} : i64"
    return program(f"stablehlo.batch_norm_{kind}", attributes, arguments, results), arguments

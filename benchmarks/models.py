"""Small JAX models from text to result, beside XLA's compile and first run, and blame on one.

python benchmarks/models.py [SIZE]
"""

import sys
import time
import warnings

import jax
import jax.numpy as jnp
import numpy as np
from tasks import TO_LLVM
from timing import table

import irkit


def perceptron(x, first, second):
    return jax.nn.log_softmax(jnp.maximum(x @ first, 0) @ second)


def blocks(x, layers):
    is_past = jnp.tri(len(x), dtype=bool)
    for query, key, value, up, down in layers:
        seen = jax.nn.standardize(x)
        mix = jax.nn.softmax(jnp.where(is_past, (seen @ query) @ (seen @ key).T / len(x), -1e9))
        x += mix @ (seen @ value)
        x += jax.nn.gelu(jax.nn.standardize(x) @ up) @ down
    return x


def recurrent(sequence, weights):
    return jax.lax.scan(lambda h, x: (jnp.tanh(h @ weights + x), h.max()), sequence[0], sequence)[0]


def convolutional(images, filters):
    features = jax.nn.relu(jax.lax.conv(images, filters, (1, 1), "SAME"))
    window = (1, 1, 2, 2)
    return jax.lax.reduce_window(features, -np.inf, jax.lax.max, window, window, "VALID").mean(-1)


def with_gradient(model):
    return jax.grad(lambda *arrays: (model(*arrays) ** 2).sum(), 1)


def weights(shapes):
    rng = np.random.default_rng()
    return [(rng.standard_normal(shape) / shape[-1] ** 0.5).astype(np.float32) for shape in shapes]


def beside_xla(name, function, arrays):
    """Each side gets text or IR that it has not seen before."""
    lowered = jax.jit(function).lower(*arrays)
    text, start = lowered.as_text(), time.perf_counter()
    [found] = irkit.run(text, "main", *arrays).values
    middle = time.perf_counter()
    wanted = np.asarray(lowered.compile()(*arrays))
    ours, theirs = middle - start, time.perf_counter() - middle
    assert np.abs(found - wanted).max() <= 1e-3 * np.abs(wanted).max()
    return name, f"{ours * 1e3:.0f}", f"{theirs * 1e3:.0f}", f"{ours / theirs:.2f}"


def blame_row(width, has_arguments):
    arrays = weights([(width, width), (2, 5, width, width)])
    text, start = jax.jit(blocks).lower(*arrays).as_text(), time.perf_counter()
    with warnings.catch_warnings(action="ignore"):  # that some steps ran as compiled code
        assert irkit.blame(text, TO_LLVM, args=arrays if has_arguments else ()) is None
    given = "given" if has_arguments else "made up"
    return f"Two transformer blocks of width {width}", given, f"{time.perf_counter() - start:.1f}"


def main():
    n = int(sys.argv[1]) if sys.argv[1:] else 200
    models = {
        "Perceptron": (perceptron, [(n, n)] * 3),
        "Two transformer blocks": (blocks, [(n, n), (2, 5, n, n)]),
        "Recurrent": (recurrent, [(n, n)] * 2),
        "Convolution and pooling": (convolutional, [(1, 3, n, n), (8, 3, 3, 3)]),
    }
    beside_xla("", jnp.tanh, weights([(2,)]))  # both sides load their code
    table(
        ["Model", "irkit, ms", "XLA, ms", "Ratio"],
        (
            beside_xla(label, function, weights(shapes))
            for name, (model, shapes) in models.items()
            for label, function in ((name, model), ("Its gradient", with_gradient(model)))
        ),
    )
    table(["Blame down to LLVM", "Arguments", "Seconds"], (blame_row(64, x) for x in (True, False)))


if __name__ == "__main__":
    main()

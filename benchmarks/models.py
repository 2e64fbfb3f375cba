"""From text to result on small JAX models, against XLA's compile and first run. Needs JAX.

python benchmarks/models.py [SIZE]
"""

import sys
import time

import numpy as np

import irkit

try:
    import jax
    import jax.numpy as jnp
except ImportError:
    sys.exit("this benchmark needs JAX: pip install jax")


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


def measure(function, arrays):
    """Processor times. Each side gets text or IR that it has not seen before."""
    lowered = jax.jit(function).lower(*arrays)
    text, start = lowered.as_text(), time.process_time()
    [found] = irkit.run(text, "main", *arrays).values
    middle = time.process_time()
    wanted = np.asarray(lowered.compile()(*arrays))
    end = time.process_time()
    assert np.abs(found - wanted).max() <= 1e-3 * np.abs(wanted).max()
    return middle - start, end - middle


def main():
    n, rng = int(sys.argv[1]) if sys.argv[1:] else 200, np.random.default_rng(0)
    models = {
        perceptron: [(n, n)] * 3,
        blocks: [(n, n), (2, 5, n, n)],
        recurrent: [(n, n)] * 2,
        convolutional: [(1, 3, n, n), (8, 3, 3, 3)],
    }
    measure(jnp.tanh, [np.ones(2, np.float32)])  # both sides load their code
    print("| Model | irkit | XLA | Ratio |\n|---|---|---|---|")
    for model, shapes in models.items():
        arrays = [(rng.standard_normal(shape) / n**0.5).astype(np.float32) for shape in shapes]
        for suffix, function in ("", model), (", gradient", with_gradient(model)):
            ours, theirs = measure(function, arrays)
            times = f"{ours * 1e3:.0f} ms | {theirs * 1e3:.0f} ms | {ours / theirs:.2f}"
            print(f"| {model.__name__}{suffix} | {times} |")


if __name__ == "__main__":
    main()

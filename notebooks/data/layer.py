import jax
import jax.numpy as jnp


def layer(x, w, b, row):
    hidden = jnp.maximum(x @ w + b, 0)
    updated = jax.lax.dynamic_update_slice(hidden, row, (0, 0))
    total = hidden.sum(axis=0)
    return updated, total


# Locations then name this file without its folder.
jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
lowered = jax.jit(layer).lower(*map(jnp.ones, [(2, 3), (3, 4), (4,), (1, 4)]))
print(lowered.as_text(debug_info=True), end="")

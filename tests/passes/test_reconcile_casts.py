"""One walk down the chains of casts finds what a climb from each cast would."""

from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit.passes.reconcile_casts import _climb, _climb_all


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 4)), min_size=1, max_size=20))
def test_the_nearest_values_of_the_same_type_are_found(links):
    widths, lines = [1], []
    for back, width in links:
        source = max(0, len(widths) - 1 - back)
        cast = f"builtin.unrealized_conversion_cast %v{source} : i{widths[source]} to i{width}"
        lines.append(f"%v{len(widths)} = {cast}")
        widths.append(width)
    casts = irkit.parse("func.func @f(%v0: i1) {" + "\n".join(lines) + " return }").walk()[2:-1]
    assert _climb_all(casts) == {cast: _climb(cast) for cast in casts}

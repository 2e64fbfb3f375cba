"""How most memref ops name their result."""

from collections.abc import Sequence

from irkit.define import Op


class NamesResult(Op):
    """Its result is printed under the op's own name, as `%alloc` or `%subview`."""

    def result_names(self) -> Sequence[str]:
        return (self.name.partition(".")[2],)

"""From tensors to buffers. An op takes part by being `Bufferizable`."""

from irkit.lowerings.buffers.interface import (
    Access,
    Accesses,
    Bufferizable,
    BufferizableDestination,
    Carried,
)
from irkit.lowerings.buffers.rewriter import BufferRewriter

__all__ = [
    "Access",
    "Accesses",
    "BufferRewriter",
    "Bufferizable",
    "BufferizableDestination",
    "Carried",
]

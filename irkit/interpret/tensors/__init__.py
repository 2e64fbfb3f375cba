"""Tensors at run time, and the kernels that dialects share. Importing this loads NumPy."""

from irkit.interpret.tensors.buffers import load_tensor, store_tensor
from irkit.interpret.tensors.kernels import Unsure, on_arrays
from irkit.interpret.tensors.values import Tensor

__all__ = ["Tensor", "Unsure", "load_tensor", "on_arrays", "store_tensor"]

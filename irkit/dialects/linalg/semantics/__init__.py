"""What linalg's ops compute, on tensors and on memrefs."""

from irkit.dialects.linalg.semantics.packing import *
from irkit.dialects.linalg.semantics.softmax import *
from irkit.dialects.linalg.semantics.structured import *
from irkit.dialects.linalg.semantics.winograd import *

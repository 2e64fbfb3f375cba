from irkit.dialects import math
from irkit.dialects.arith.folds.constants import fold_by_evaluating

# MLIR leaves these few for the target to compute.
fold_by_evaluating(
    "math", but=(math.Cbrt, math.ClampF, math.Fma, math.FPowI, math.Rsqrt, math.SinCos)
)

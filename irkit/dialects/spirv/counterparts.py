"""SPIR-V's words for those of `arith`, which the lowering and the interpreter both need."""

RELATIONS = {
    "eq": "Equal",
    "ne": "NotEqual",
    "lt": "LessThan",
    "le": "LessThanEqual",
    "gt": "GreaterThan",
    "ge": "GreaterThanEqual",
}

ROUNDING_MODES = {
    "to_nearest_even": "RTE",
    "toward_zero": "RTZ",
    "upward": "RTP",
    "downward": "RTN",
}

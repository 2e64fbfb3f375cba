"""Reading a log of `--mlir-print-ir-*`.

`files` and `dumps` find the dumps, `placing` works out which op each is of, `passes` gathers them
into passes, and `states` puts the whole IR together at any of those.
"""

"""One package for each dialect. `irkit.ir.registry` imports one when its prefix is first seen."""

from hypothesis import settings
from hypothesis.internal.conjecture import providers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Hypothesis also draws literals that it finds in imported modules. irkit imports lazily, so the
# examples would depend on which tests ran before, and no setting turns that off.
providers._get_local_constants = lambda: providers._local_constants

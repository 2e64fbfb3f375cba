import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from irkit.rewrite import passes

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Hypothesis also draws literals that it finds in imported modules. irkit imports lazily, so the
# examples would depend on which tests ran before, and no setting turns that off.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(autouse=True)
def forget_passes():
    """Some features try every registered pass, so those that a test defines must not outlive it."""
    before = set(passes.pass_names())
    yield
    for name in set(passes.pass_names()) - before:
        del passes._passes[name]

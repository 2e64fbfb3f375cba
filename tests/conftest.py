import importlib
import pkgutil

import pytest
from hypothesis import settings

import irkit
import irkit_lexers
import irkit_widgets
from irkit.rewrite.passes import SHIPPED, passes

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Hypothesis also draws literals that it finds in the modules that are loaded. irkit imports
# lazily, so all of it is loaded here, or the examples would depend on which tests ran before.
for package in irkit, irkit_lexers, irkit_widgets:
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)


@pytest.fixture(autouse=True)
def forget_passes():
    """Some features try every registered pass, so those that a test defines must not outlive it."""
    before = set(passes)
    yield
    for name in passes.keys() - before - SHIPPED.keys():
        del passes[name]

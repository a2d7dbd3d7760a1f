from importlib.util import find_spec

import pytest


@pytest.fixture(autouse=True)
def _skip_without_fugashi(request):
    """It has no build for Python 3.15. A test that needs it has "japanese" in its name or id."""
    if "japanese" in request.node.name and not find_spec("fugashi"):
        pytest.skip("the japanese analyzer needs fugashi")

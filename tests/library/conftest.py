import pytest

from cobsmith.operations.library.add import add
from tests.support.library import fill


@pytest.fixture
def shelf(tmp_path):
    """A collection that is in the default library."""
    folder = fill(tmp_path.resolve() / "shelf")
    add([folder])
    return folder

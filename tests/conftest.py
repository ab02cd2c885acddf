import publish
import pytest


@pytest.fixture(scope="session")
def matrix():
    """The published columns, which take some seconds to judge."""
    return publish.published_columns()

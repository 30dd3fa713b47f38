import pytest


@pytest.fixture(scope="session")
def wiki(make_wiki):
    return make_wiki()

import pytest

from support.subsonic import go_between, supysonic


@pytest.fixture(scope="session")
def admin(analysed, tmp_path_factory):
    with supysonic(tmp_path_factory.mktemp("supysonic"), analysed.music) as user:
        yield user


@pytest.fixture(scope="session")
def songs(admin):
    return admin.songs()


@pytest.fixture
def user(admin, beets):
    """A new user of the server, whose account `beets` has."""
    user = admin.another()
    beets.configure(subsonic=user.settings())
    return user


@pytest.fixture
def between(user, beets):
    with go_between(user.url) as server:
        beets.configure(subsonic=user.at(server.url).settings())
        yield server

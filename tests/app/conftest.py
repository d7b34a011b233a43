import pytest

from tests.app.servers import Server, running_postgres
from tests.events.conftest import issue, on_main, runner  # noqa: F401 - They are fixtures.


@pytest.fixture
def new_server(github, tmp_path):
    made = []

    def make(*options):
        made.append(Server(github, tmp_path / f"server-{len(made)}", *options))
        return made[-1]

    yield make
    for each in made:
        each.kill()


@pytest.fixture
def server(new_server):
    return new_server().launch().ready()


@pytest.fixture
def postgres():
    with running_postgres() as database:
        yield database

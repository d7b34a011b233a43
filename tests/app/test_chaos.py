import pytest

from tests.app.chaos import ride_out


def test_on_sqlite_each_accepted_delivery_takes_effect_once(server, github, shop, ada):
    assert ride_out(github, shop, ada, [server], seed=1, kills=3) > 0


@pytest.mark.slow
def test_on_postgres_too_with_two_servers_of_which_one_never_comes_back(
    new_server, postgres, github, shop, ada
):
    servers = [new_server("--database", postgres.url).launch() for _ in range(2)]
    assert ride_out(github, shop, ada, [each.ready() for each in reversed(servers)], seed=2, kills=3) > 0

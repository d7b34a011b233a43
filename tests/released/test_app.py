"""The database of format version 1, with a delivery that was done and one that was waiting."""

import itertools
import sqlite3
from contextlib import closing

from tests.released.stored import V1, add_issues, read_json
from tests.standin.app import LOGIN


def test_a_waiting_delivery_is_handled_exactly_once(new_server, github, shop, ada):
    add_issues(shop, read_json("app/issues.json"))
    conversation = shop.issues[1].conversation
    github.world.ids = itertools.count(conversation[-1].id + 1)
    # The deliveries are as old as the release, and would be pruned as soon as they are done.
    server = new_server("--keep-days", "3650")
    server.data.mkdir()
    with closing(sqlite3.connect(server.data / "deliveries.sqlite")) as database:
        database.executescript((V1 / "app/deliveries.sql").read_text(encoding="utf-8"))

    server.launch().ready().settle()

    assert [each.author for each in conversation] == ["kim", LOGIN, "tom", LOGIN]
    # Without the answer's marker, only the database can know that this one has been handled.
    assert conversation.pop().body.startswith("<!-- viber-gh:answer ")
    assert github.app.deliver(read_json("app/event.json"), guid="was-waiting") == 202
    assert server.settle() == {"waiting": 0, "running": 0, "done": 2, "parked": 0}
    assert len(conversation) == 3
    assert [line["delivery"] for line in server.log if "result" in line] == ["was-waiting"]

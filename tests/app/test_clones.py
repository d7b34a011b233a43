"""What the App keeps on disk for a repository: its clone, with tags, and the copy of its issues."""

import os
import shutil

import pytest

from tests.events.conftest import CRASH, ours
from tests.standin import payloads
from tests.standin.world import GIT_ENVIRONMENT, git
from tests.triage.test_history import add_old, pages_read
from tests.triage.tracker import add_history, open_new
from viber_gh.git import fetch

CONFIG = ".github/viber-gh.yml"


def triage(server, github, issue, **options):
    github.app.deliver(payloads.commented(issue, "kim", "/viber triage"), **options)
    assert server.settle()["parked"] == 0


def test_the_copy_of_the_issues_is_counted_outlives_the_clone_and_is_one_installations_alone(
    server, github, shop, issue
):
    add_old(shop, 120, state="closed")
    triage(server, github, issue)
    folder = server.data / "clones/1/acme+shop.git"
    [copy] = server.data.parent.rglob("issues-*.json")
    assert (copy.parent, pages_read(github)) == (folder, 3)
    on_disk = sum(each.stat().st_size for each in folder.rglob("*") if each.is_file())
    assert abs(int((folder / "viber-gh-size").read_bytes()) - on_disk) < 10 < copy.stat().st_size

    shutil.rmtree(folder / "clone/objects")
    triage(server, github, issue)
    assert ((folder / "clone/objects").exists(), pages_read(github)) == (True, 1)

    # The App was installed again, and the server has not heard of the uninstall yet.
    github.app.installations[2] = "acme"
    triage(server, github, issue, installation=2)
    assert pages_read(github) == 3

    github.app.deliver(("installation", {"action": "deleted"}))
    server.settle()
    assert list(server.data.parent.rglob("issues-*.json")) == [
        server.data / "clones/2/acme+shop.git" / copy.name
    ]


def test_it_learns_labels_and_follows_an_edit_and_the_reporters_comment(server, github, shop, issue, on_main):
    on_main({CONFIG: "triage:\n  on-open: true\n  labels: all\n"})
    add_history(shop)
    github.app.deliver(payloads.opened(new := open_new(shop, "bug", "area: mail")))
    server.settle()
    assert sorted(new.labels) == ["area: mail", "bug"]

    github.app.deliver(payloads.reworded(issue, CRASH))
    server.settle()
    assert ["cart.py:2" in each for each in ours(issue)] == [False]
    github.app.deliver(payloads.commented(issue, "kim", 'File "/srv/shop/cart.py", line 2, in total'))
    server.settle()
    assert ["cart.py:2" in each for each in ours(issue)] == [True]


def test_an_earlier_releases_clone_is_replaced_and_a_new_tag_arrives_without_a_new_commit(
    server, github, shop, issue
):
    folder = server.data / "clones/1/acme+shop.git"
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "--bare")
    (folder / "viber-gh-size").write_text("1")
    triage(server, github, issue)
    assert not (folder / "objects").exists()

    git(shop.path, "tag", "v2.0", "main")
    os.utime(folder / "viber-gh-fetched", (0, 0))
    triage(server, github, issue)
    assert git(folder / "clone", "tag") == "v2.0"


@pytest.fixture
def clone(github, shop, tmp_path, monkeypatch):
    for name, value in (GIT_ENVIRONMENT | {"no_proxy": "127.0.0.1"}).items():
        monkeypatch.setenv(name, value)
    (tmp_path / "bare").mkdir()
    return tmp_path / "bare", f"{shop.url}.git", github.world.token("ada")


def test_a_later_fetch_follows_moved_and_deleted_tags_and_brings_no_other_branch(clone, shop, on_main):
    first, second = (on_main({"count": text}) for text in "12")
    for name in ("v1.0", "v1.1", "v1.2"):
        git(shop.path, "tag", "-a", "-m", name, name, first)
    fetch.fetch_branch(*clone, history=10)
    assert git(clone[0], "tag").split() == ["v1.0", "v1.1", "v1.2"]

    git(shop.path, "tag", "-f", "v1.1", second)
    git(shop.path, "tag", "-d", "v1.2")
    git(shop.path, "tag", "v1.2/final", second)
    git(shop.path, "tag", "v9.0", "totals")
    assert fetch.fetch_again(*clone, None, None).commit == second

    tags = {name: git(clone[0], "rev-parse", f"{name}^{{commit}}") for name in git(clone[0], "tag").split()}
    assert tags == {"v1.0": first, "v1.1": second, "v1.2/final": second}


@pytest.mark.parametrize(("with_contents", "kept"), [(True, ["3", "4", "5"]), (False, ["5"])])
def test_only_the_latest_commits_come_with_their_files(clone, on_main, monkeypatch, with_contents, kept):
    monkeypatch.setattr(fetch, "_WITH_CONTENTS", 2)
    commits = {text: on_main({"count": text}) for text in "12345"}

    fetch.fetch_branch(*clone, history=10, needs_history=True, with_contents=with_contents)

    listed = git(clone[0], "rev-list", "--objects", "--missing=allow-any", "HEAD").split()
    assert set(commits.values()) <= set(listed)
    blobs = {text: git(clone[0], "rev-parse", f"{commit}:count") for text, commit in commits.items()}
    assert [text for text, blob in blobs.items() if blob in listed] == kept

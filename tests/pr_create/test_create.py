import re
import shlex

import pytest

from tests.forms.samples import form_with
from tests.issue_create.test_prompts import DOWN, converse, editor_that_appends
from tests.standin.developer import finish
from tests.standin.server import BAD_GATEWAY
from tests.standin.world import git


def is_on(repo, branch):
    return git(repo.path, "rev-parse", "-q", "--verify", f"refs/heads/{branch}", check=False)


@pytest.fixture
def unpushed(ada):
    ada.git("switch", "-qc", "rounding")
    return ada.commit("Round once")


def test_it_pushes_opens_assigns_labels_and_asks_for_reviews(ada, shop, unpushed):
    shop.labels.append("bug")

    run = ada.run("pr-create", "--draft", "-l", "bug", "-r", "mira,acme/core,ada", "-y")

    [pull] = shop.pulls.values()
    assert run.out == f"{pull.url}\n"
    assert (pull.head, pull.base_branch, pull.draft) == (unpushed, "main", True)
    assert (pull.assignees, pull.labels, pull.reviewers) == (["ada"], ["bug"], ["mira", "acme/core"])
    assert ada.git("rev-parse", "--abbrev-ref", "@{upstream}") == "origin/rounding"


@pytest.mark.parametrize(("login", "is_warned"), [("github-actions[bot]", True), ("releases[bot]", False)])
def test_only_a_workflows_token_is_told_that_checks_wait(ada, shop, github, unpushed, login, is_warned):
    run = ada.run("pr-create", "-y", env={"GH_TOKEN": github.world.token(login)})

    assert (len(shop.pulls), "wait for your approval" in run.err) == (1, is_warned)


def test_nothing_is_pushed_without_a_yes(ada, shop, github, unpushed):
    assert "Add --yes" in ada.run("pr-create", code=2).err
    assert "would first push rounding to origin" in ada.run("pr-create", "--dry-run", "-y").err

    assert (is_on(shop, "rounding"), github.writes) == ("", [])
    assert not (ada.root / ".temp").exists()


def test_an_existing_pull_request_is_left_as_it_is(ada, pull, github):
    pull.body = "- [x] My own words"
    before = pull.head
    ada.commit("More")

    run = ada.run("pr-create", "-t", "Another title", "-y")

    assert run.out == f"{pull.url}\n"
    assert "Next: git push" in run.err
    assert (github.writes, pull.head) == ([], before)


@pytest.mark.parametrize(
    ("switch", "reason"),
    [
        (["main"], "You are on main, which is the base"),
        (["--detach"], "HEAD is detached"),
        (["-c", "empty", "main"], "empty has no commits that main lacks"),
    ],
)
def test_it_refuses_clearly_with_or_without_a_token(ada, github, switch, reason):
    ada.git("switch", "-q", *switch)

    for env in ({}, {"GH_TOKEN": None}):
        assert reason in ada.run("pr-create", "-y", code=2, env=env).err
    assert github.writes == []


@pytest.mark.parametrize("tracks", ["refs/heads/totals", "refs/pull/9/head"])
def test_a_pull_request_is_found_under_another_local_name(ada, pull, shop, tracks):
    ada.git("branch", "-m", "mine")
    ada.git("config", "branch.mine.merge", tracks)

    assert ada.run("pr-create", "-y").out == f"{pull.url}\n"
    assert is_on(shop, "mine") == ""


@pytest.mark.parametrize("token", [{}, {"GH_TOKEN": None}])
def test_a_stale_copy_of_the_base_does_not_bring_in_other_peoples_commits(ada, shop, github, someone, token):
    fork = github.world.create_repo("kim/shop", parent=shop)
    kim = someone("kim").clone(fork)
    kim.git("remote", "add", "-f", "upstream", f"{shop.url}.git")
    ada.git("push", "-q", "origin", "totals:main")
    ada.git("push", "-q", f"{fork.url}.git", "totals:main")
    kim.git("pull", "-q")
    kim.git("switch", "-qc", "typo")
    kim.commit("Mend a typo")

    assert kim.run("pr-create", "--dry-run", "--json", env=token).json["body"] == "## Summary\n\nMend a typo"


def test_it_never_pushes_by_force(ada, shop):
    before = is_on(shop, "totals")
    ada.git("commit", "-q", "--amend", "-m", "Add a cart")

    assert "has commits that your branch lacks" in ada.run("pr-create", "-y", code=2).err
    assert (is_on(shop, "totals"), shop.pulls) == (before, {})


@pytest.mark.parametrize("cloned", ["the fork", "the fork, with upstream", "the parent"])
def test_from_a_fork(ada, shop, github, someone, cloned):
    fork = github.world.create_repo("kim/shop", parent=shop, roles={"kim": "admin"})
    kim = someone("kim").clone(shop if cloned == "the parent" else fork)
    if cloned != "the fork":
        name, repo = ("mine", fork) if cloned == "the parent" else ("upstream", shop)
        kim.git("remote", "add", "-f", name, f"{repo.url}.git")
    kim.git("switch", "-qc", "typo", "--track", "upstream/main" if "upstream" in cloned else "origin/main")
    kim.commit("Mend a typo")

    first, second = (kim.run("pr-create", "-y") for _ in range(2))

    [pull] = shop.pulls.values()
    assert (pull.head_repo, pull.head_branch, is_on(shop, "typo")) == (fork, "typo", "")
    assert first.out == second.out == f"{pull.url}\n"
    assert "not assigned to you" in first.err


def test_a_refused_push_opens_nothing_and_keeps_the_text(ada, shop, unpushed):
    ada.write(".git/hooks/pre-push", "#!/bin/sh\necho The tests fail\nexit 1\n")
    (ada.root / ".git/hooks/pre-push").chmod(0o755)

    err = ada.run("pr-create", "-t", "It's mine", "--body", "My words", "-y", code=1).err
    assert "The tests fail" in err
    assert shop.pulls == {}

    (ada.root / ".git/hooks/pre-push").unlink()
    ada.run(*shlex.split(re.search(r"To go on: viber-gh (.*)", err)[1]), "-y")
    assert (shop.pulls[1].title, shop.pulls[1].body) == ("It's mine", "My words")


def test_after_an_answer_that_was_lost_a_rerun_finishes_the_same_pull_request(ada, shop, github):
    def go_dark(request, serve):
        answer = serve()
        if request.is_write:
            github.fault = lambda request, serve: BAD_GATEWAY
        return BAD_GATEWAY if request.is_write else answer

    github.fault = go_dark
    ada.run("pr-create", "-r", "mira", "-y", code=1)
    github.fault = None

    ada.run("pr-create", "-r", "mira", "-y")

    [pull] = shop.pulls.values()
    assert (pull.assignees, pull.reviewers) == (["ada"], ["mira"])
    assert list((ada.root / ".temp/viber/pr-create").iterdir()) == []


def test_a_refused_reviewer_is_reported_and_the_pull_request_stands(ada, shop):
    run = ada.run("pr-create", "-r", "stranger", "-y", "--json", code=1)

    assert run.json["url"] == shop.pulls[1].url
    assert "only be requested from collaborators" in run.err


def test_in_a_terminal_a_template_is_chosen_the_body_edited_and_the_push_approved(ada, shop, unpushed):
    for name in ("docs", "fix"):
        ada.write(f".github/PULL_REQUEST_TEMPLATE/{name}.md", f"## Summary of the {name}")
    terminal = ada.in_terminal("pr-create", EDITOR=editor_that_appends(ada, "\nMy words."))

    converse(
        terminal, ("fix.md", f"{DOWN}\r"), ("Push to origin and open", "e\r"), ("Change what", f"{DOWN}\r")
    )
    terminal.expect(r"(?s)My words\..*Push to origin and open")
    assert is_on(shop, "rounding") == ""
    terminal.sendline("y")
    finish(terminal)

    assert shop.pulls[1].body == "## Summary of the fix\n\n- Add the cart\n- Round once\n\nMy words."


def test_in_a_terminal_a_form_asks_as_an_issues_does(ada, shop):
    summary = "{type: textarea, attributes: {label: Summary}}"
    terms = "{type: checkboxes, attributes: {label: Terms, options: [{label: Mine, required: true}]}}"
    ada.write(".github/PULL_REQUEST_TEMPLATE/change.yml", form_with(summary, terms))
    terminal = ada.in_terminal("pr-create")

    converse(terminal, ("Enter keeps the text", "\r"), ("Mine", "\x03"))
    resume = shlex.split(re.search(r"To go on: viber-gh (.*)", finish(terminal))[1])
    assert "requires box 1" in ada.run(*resume, "-y", code=2).err

    terminal = ada.in_terminal(*resume)
    converse(terminal, ("Mine", " \r"), ("Open this pull request", "y\r"))
    finish(terminal)

    assert shop.pulls[1].body == "### Summary\n\nAdd the cart\n\n### Terms\n\n- [x] Mine"

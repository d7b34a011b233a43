import pytest

from tests.released.stored import restore
from tests.setup.test_setup import CONFIG, HISTORY, USES, WORKFLOW, edit
from tests.standin.rest import refusal


@pytest.fixture(autouse=True)
def with_a_browser(ada):
    """doctor only looks for it."""
    (ada.programs / "chromium").touch(0o755)


@pytest.fixture
def ready(ada, shop):
    shop.roles["ada"] = "admin"
    ada.git("switch", "-q", "main")
    ada.run("setup", "--uses", USES, "--no-preview", "--jobs", "triage,feedback,checks,archive")
    ada.commit("Set up")
    ada.push()
    return ada


def problems(developer, *arguments, **options):
    checks = developer.run("doctor", "--json", *arguments, code=1, **options).json["checks"]
    found = [each for each in checks if each["status"] == "problem"]
    assert all(each["mend"] for each in found)
    return {each["name"]: f"{each['detail']} {each['mend']}" for each in found}


def test_a_healthy_repository_passes_every_check_without_a_write(ready, github):
    checks = ready.run("doctor", "--json").json["checks"]

    assert [(each["name"], each["status"]) for each in checks] == [
        *(
            (name, "ok")
            for name in ("git", "token", "permissions", "rate limit", "config", "workflows", "extras")
        ),
        ("browser", "ok"),
    ]
    assert github.writes == []
    assert ready.environment["GH_TOKEN"] not in ready.run("doctor").out


def test_the_setting_that_lets_a_workflow_open_pull_requests_is_named_and_checked(ready, shop):
    setting, shop.lets_actions_open_pulls = "Allow GitHub Actions to create and approve", False
    assert setting in problems(ready)["workflows"]

    shop.roles["ada"] = "write"
    assert "Only an admin can see" in ready.run("doctor").out
    assert setting in ready.run("setup", "--uses", "acme/viber-gh@v2").err
    ready.write(CONFIG, "specs:\n  on-merge: commit\n")
    assert setting not in ready.run("doctor", code=None).out


def test_one_problem_hides_no_other(ada):
    ada.write(".github/viber-gh/triag.md.j2", "Hi")

    found = problems(ada, env={"GH_TOKEN": None})

    assert (
        "GH_TOKEN" in found["token"] and "triage.md.j2" in found["config"] and "setup" in found["workflows"]
    )


def test_a_workflow_that_is_not_pushed_yet_is_pointed_out(ada):
    ada.run("setup", "--uses", USES)

    assert "not on the default branch" in ada.run("doctor").out


def test_a_workflows_or_a_codespaces_token_is_not_taken_for_one_that_cannot_write(ready, github):
    for token in (github.world.token("github-actions[bot]"), github.world.token("ada", scopes="")):
        assert "cannot be told without writing" in ready.run("doctor", env={"GH_TOKEN": token}).out


def test_token_problems(ready, github):
    token = github.world.token

    assert "wrong or has expired" in problems(ready, env={"GH_TOKEN": "stale-token"})["token"]
    assert "cannot push" in problems(ready, env={"GH_TOKEN": token("kim")})["permissions"]
    assert "`repo` scope" in problems(ready, env={"GH_TOKEN": token("ada", scopes="gist")})["permissions"]
    assert "cannot see acme/lost" in problems(ready, "-R", "acme/lost")["permissions"]
    github.world.requests_left = 3
    github.fault = lambda request, serve: refusal(403, "No") if request.path.endswith("/pulls") else serve()
    found = problems(ready)
    assert "3 of 5,000" in found["rate limit"] and "pull-requests" in found["permissions"]


@pytest.mark.parametrize(
    ("path", "old", "new", "check", "message"),
    [
        (CONFIG, "on-open: true", "on-opne: true", "config", "Did you mean `triage.on-open`"),
        (CONFIG, "on-open: true", "on-open: maybe", "config", "true or false"),
        (CONFIG, "# status: false", "status: true", "workflows", "Run: viber-gh setup"),
        (
            WORKFLOW,
            "[opened, reopened, synchronize, closed]",
            "[closed]",
            "workflows",
            "pull_request (opened, ",
        ),
        (
            WORKFLOW,
            USES,
            USES + "\n        with: {config: ci/v.yml}",
            "workflows",
            "ci/v.yml, does not exist",
        ),
        (WORKFLOW, USES, "OWNER/viber-gh@COMMIT", "workflows", "setup"),
        (
            WORKFLOW,
            "pull-requests: write # the list and",
            "pull-requests: read #",
            "workflows",
            "`feedback` lacks",
        ),
        (WORKFLOW, "  issue_comment:", "  label:", "workflows", "does not run on issue_comment"),
        (WORKFLOW, "[opened, edited]", "[opened]", "workflows", "does not run on issues (edited)"),
        (WORKFLOW, "pull-requests: read #", "#", "workflows", "`triage` lacks `pull-requests: read`"),
        (HISTORY, "issues: read #", "#", "workflows", "`history` lacks `issues: read`"),
        (HISTORY, '  schedule:\n    - cron: "23 4 * * *"\n', "", "workflows", "does not run on schedule"),
        (WORKFLOW, "jobs:", "jobs: [", "workflows", f"{WORKFLOW}:"),
    ],
)
def test_file_problems(ready, path, old, new, check, message):
    edit(ready, old, new, path)

    assert message in problems(ready)[check]


def test_the_history_workflow_may_have_another_time_and_its_absence_is_only_a_note(ready):
    edit(ready, "23 4 * * *", "7 1 * * 1,4", HISTORY)
    assert "copy of the issues" not in ready.run("doctor").out

    (ready.root / HISTORY).unlink()
    assert "No workflow keeps a copy of the issues" in ready.run("doctor").out


def test_an_earlier_releases_workflow_is_sent_to_setup_which_mends_it(ada, github):
    restore("setup", ada, github)
    assert problems(ada)["workflows"].endswith("so it misses failed checks. Run: viber-gh setup")

    ada.run("setup")
    assert "copy of the issues" not in ada.run("doctor").out


def test_machine_problems(ready, tmp_path):
    (ready.programs / "chromium").unlink()
    # This hides the extra.
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['pydantic_ai'] = None\n")
    ready.write(CONFIG, "models:\n  default:\n    model: small\n")
    (ready.programs / "git").unlink()

    found = problems(ready, "-R", "acme/shop", env={"PYTHONPATH": str(tmp_path)})

    assert (
        "not installed" in found["git"]
        and ".[llm]" in found["extras"]
        and "install chromium" in found["browser"]
    )


def test_the_relay_must_follow_our_workflow_and_have_its_permissions(ready):
    relay, main = ".github/workflows/viber-gh-relay.yml", ".github/workflows/viber-gh.yml"
    ready.write(main, ready.read(main).replace("name: viber-gh\n", "name: Ada's bot\n"))
    assert "after `Ada's bot`, so it misses pull requests from forks" in problems(ready)["workflows"]

    ready.run("setup")
    assert "workflow_run.name == 'Ada''s bot'" in ready.read(relay)
    ready.write(relay, ready.read(relay).replace("pull-requests: write", "pull-requests: read"))
    assert "the job `relay` lacks `pull-requests: write`" in problems(ready)["workflows"]

    (ready.root / relay).unlink()
    assert "No workflow relays the runs of forks" in ready.run("doctor").out

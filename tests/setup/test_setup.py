import random
import re

import pexpect
import pytest
import yaml

from viber_gh.config.loading import parse
from viber_gh.config.schema import Config
from viber_gh.errors import BadInput
from viber_gh.formats.workflows import stamps
from viber_gh.formats.workflows.workflow import Uses

USES = "acme/viber-gh@" + "5a" * 20
WORKFLOW, CONFIG = ".github/workflows/viber-gh.yml", ".github/viber-gh.yml"
HISTORY = ".github/workflows/viber-gh-history.yml"
RELAY = ".github/workflows/viber-gh-relay.yml"


def setup(developer, *arguments, **options):
    run = developer.run("setup", "--json", *arguments, **options)
    return {each["path"]: each["status"] for each in run.json["files"]}


def edit(developer, old, new, path=WORKFLOW):
    assert old in developer.read(path)
    developer.write(path, developer.read(path).replace(old, new))
    return developer.read(path)


def test_it_needs_no_token_and_a_second_run_changes_nothing(ada, github):
    written = (WORKFLOW, HISTORY, RELAY, CONFIG)
    assert setup(ada, "--uses", USES, env={"GH_TOKEN": None}) == dict.fromkeys(written, "created")
    ada.commit("Set up")

    assert setup(ada) == dict.fromkeys(written, "up to date")
    assert (ada.git("status", "--porcelain"), github.requests) == ("", [])


def test_the_configs_commented_lines_are_the_defaults(ada):
    setup(ada, "--uses", USES, "--jobs", "feedback")

    uncommented = re.sub(r"# (?=[a-z-]+: )", "", ada.read(CONFIG))

    assert len(yaml.safe_load(uncommented)["commands"]) == 9
    assert parse(uncommented, CONFIG) == parse(ada.read(CONFIG), CONFIG) == Config()


def test_it_upgrades_its_own_workflow_and_keeps_an_edited_config(ada):
    setup(ada, "--uses", USES)
    assert "statuses: write" not in ada.read(WORKFLOW)
    config = edit(ada, "# status: false", "status: true", CONFIG)
    bumped = "acme/viber-gh@" + "6b" * 20 + " # v2"
    edit(ada, USES, bumped)
    edit(ada, "\n", "\r\n")

    assert setup(ada) == {WORKFLOW: "upgraded", HISTORY: "upgraded", RELAY: "upgraded", CONFIG: "kept"}
    assert (ada.read(WORKFLOW).count("statuses: write"), ada.read(WORKFLOW).count(bumped)) == (2, 3)
    assert ada.read(CONFIG) == config


def test_an_edited_workflow_is_replaced_only_on_request_after_its_diff_and_is_saved(ada):
    setup(ada, "--uses", USES)
    mine = edit(ada, "ubuntu-latest", "our-runner")
    assert setup(ada)[WORKFLOW] == "kept"
    ada.write(CONFIG, "feedback:\n  status: true\n")

    for flags in ([], ["--yes"]):
        assert "-    runs-on: our-runner" in ada.run("setup", *flags, code=1).out
    ada.run("setup", "--force", "--dry-run")
    assert ada.read(WORKFLOW) == mine

    run = ada.run("setup", "--force")
    assert "-    runs-on: our-runner" in run.out
    assert "our-runner" not in ada.read(WORKFLOW)
    assert ada.read(re.search(r"saved as (\S+)", run.err)[1]) == mine


def test_in_a_terminal_it_previews_asks_for_the_jobs_and_asks_before_it_replaces(ada):
    ada.write(WORKFLOW, "name: Mine\n")
    terminal = ada.in_terminal("setup", "--uses", USES)

    terminal.expect("(?s)No issue is closed yet.*Which jobs.*e2e: run")
    terminal.send(" \r")
    terminal.expect("(?s)-name: Mine.*Replace")
    terminal.sendline("y")
    terminal.expect(pexpect.EOF)

    assert "VIBER_GH_JOBS: feedback,checks\n" in ada.read(WORKFLOW)


def test_starters_come_on_request_and_never_beside_the_projects_own(ada):
    ada.write(".github/ISSUE_TEMPLATE/bug-report.md", "Ours")
    ada.write("docs/PULL_REQUEST_TEMPLATE.md", "Ours")
    assert list(setup(ada, "--uses", USES, "--forms", "--pr-template").items())[4:] == [
        (".github/ISSUE_TEMPLATE/bug-report.md", "kept"),
        (".github/ISSUE_TEMPLATE/feature_request.yml", "created"),
        ("docs/PULL_REQUEST_TEMPLATE.md", "kept"),
    ]

    (ada.root / "docs/PULL_REQUEST_TEMPLATE.md").unlink()
    assert setup(ada, "--pr-template")[".github/pull_request_template.md"] == "created"


def test_a_dry_run_shows_the_files_and_writes_nothing(ada):
    run = ada.run("setup", "--uses", "acme/viber-gh@main", "--dry-run")

    assert "uses: acme/viber-gh@main" in run.out and "commit hash" in run.err
    assert not (ada.root / ".github").exists() and not (ada.root.parent / ".cache").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--jobs", "triage,feedbak"], "`feedbak` is not a job"),
        (["--jobs", ""], "names no job"),
        (["--uses", "a/b@v1\n      - run: x"], "not a reference"),
    ],
)
def test_bad_input_writes_nothing(ada, arguments, message):
    assert message in ada.run("setup", *arguments, code=2).err
    assert not (ada.root / ".github").exists()


def test_it_writes_through_no_link_that_leaves_the_clone(ada, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (ada.root / ".github").symlink_to(tmp_path / "elsewhere")

    assert "leads outside" in ada.run("setup", "--uses", USES, code=2).err
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_any_reference_that_is_accepted_is_one_yaml_value_and_is_found_again():
    dice, accepted = random.Random(2), 0
    for _ in range(500):
        typed = list(dice.choice([USES, "./tools/gh"]))
        typed.insert(dice.randrange(len(typed) + 1), dice.choice("ab/.@-_ :#'\"\n${}"))
        try:
            uses = Uses.typed("".join(typed))
        except BadInput:
            continue
        accepted += 1
        text = stamps.stamped(f"- uses: {uses.reference}\n")
        assert (yaml.safe_load(text), Uses.found_in(text)) == ([{"uses": uses.reference}], uses)
        assert stamps.is_untouched(text) and not stamps.is_untouched(f"{text}- run: more\n")
    assert 50 < accepted < 450


@pytest.mark.parametrize(
    ("old", "new"),
    [(USES, USES + " # do not bump"), (USES, USES[:-2] + "00"), ("    runs-on", "   runs-on")],
)
def test_one_jobs_version_remark_or_indentation_is_an_edit(ada, old, new):
    setup(ada, "--uses", USES)
    mine = new.join(ada.read(WORKFLOW).rsplit(old, 1))
    ada.write(WORKFLOW, mine)

    assert setup(ada)[WORKFLOW] == "kept"
    assert ada.read(WORKFLOW) == mine
    assert setup(ada, "--force")[WORKFLOW] == "replaced"


def test_a_renamed_workflow_gets_no_twin(ada):
    setup(ada, "--uses", USES)
    (ada.root / WORKFLOW).rename(ada.root / ".github/workflows/bot.yaml")
    (ada.root / HISTORY).rename(ada.root / ".github/workflows/at-night.yml")

    renamed = (".github/workflows/bot.yaml", ".github/workflows/at-night.yml")
    assert setup(ada) == dict.fromkeys([*renamed, RELAY, CONFIG], "up to date")

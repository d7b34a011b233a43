"""Where the workflows find the Action: at the address that it was installed from, or in a packed copy."""

import json
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

from tests.action.test_workflows import VERIFY, assert_linters_pass, load
from tests.action.tools import PROJECT
from tests.setup.test_setup import USES, WORKFLOW, edit, setup
from viber_gh.jobs.setup import wheel

COPY = ".github/actions/viber-gh"
WHEEL, SCRIPT = f"{COPY}/{wheel.NAME}", f"{COPY}/scripts/action"
COMMIT = "7c" * 20


def installed_from(developer, url, commit=COMMIT, **more):
    """Return the environment in which viber-gh seems to be installed from a git URL."""
    info = developer.root.parent / "site" / "viber_gh-0.1.0.dist-info"
    own = next(metadata.distributions(name="viber-gh", path=[each for each in sys.path if "site-" in each]))
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        (info / name).parent.mkdir(parents=True, exist_ok=True)
        (info / name).write_text(own.read_text(name), encoding="utf-8")
    origin = {"url": url, "vcs_info": {"vcs": "git", "commit_id": commit}, **more}
    (info / "direct_url.json").write_text(json.dumps(origin))
    return {"PYTHONPATH": str(info.parent)}


def make_older(developer):
    """Turn the copy into one that an earlier version packed."""
    old = {**wheel.members_of(developer.root / WHEEL), "viber_gh_action/scripts/action": b"echo old\n"}
    (developer.root / WHEEL).unlink()
    developer.write(f"{COPY}/viber_gh-0.0.9-py3-none-any.whl", wheel.pack(old))
    developer.write(SCRIPT, "echo old\n")


def workflow_checks(developer):
    checks = developer.run("doctor", "--json", code=None).json["checks"]
    found = (each for each in checks if each["name"] == "workflows" and COPY in each["detail"])
    return [f"{each['status']}: {each['detail']}" for each in found]


@pytest.mark.parametrize(
    ("url", "more", "action"),
    [
        ("https://ada:hunter2@github.com/tools/viber-gh.git", {}, "tools/viber-gh"),
        ("ssh://git@github.com/tools/all", {"subdirectory": "gh"}, "tools/all/gh"),
        ("https://ada:hunter2@gitlab.example/tools/viber-gh.git", {}, None),
        ("file:///home/hunter2/viber-gh", {}, None),
    ],
)
def test_only_an_installation_from_github_gives_an_address(ada, url, more, action):
    run = ada.run("setup", "--json", env=installed_from(ada, url, **more))

    assert run.json["uses"] == (f"{action}@{COMMIT}" if action else f"./{COPY}")
    assert (ada.root / WHEEL).exists() == (action is None)
    written = [ada.read(WORKFLOW).encode(), *wheel.members_of(ada.root / WHEEL).values()]
    assert not any(b"hunter2" in each for each in written) and "hunter2" not in run.out + run.err


def test_the_address_follows_a_later_installation_unless_it_was_typed(ada):
    url, later = "https://github.com/acme/viber-gh", "8d" * 20
    setup(ada, env=installed_from(ada, url))
    env = installed_from(ada, url, later)

    assert ada.run("setup", "--json", env=env).json["uses"] == f"acme/viber-gh@{later}"

    setup(ada, "--uses", USES)
    run = ada.run("setup", "--json", env=env)
    assert run.json["uses"] == USES and f"--uses acme/viber-gh@{later}" in run.err


def test_the_copy_survives_ignore_rules_and_line_end_conversion_and_a_second_run_changes_nothing(ada):
    ada.git("config", "core.autocrlf", "true")
    ada.commit("Ignore", {".gitignore": "*.whl\nscripts/\n*.txt\n", ".gitattributes": "* text eol=crlf\n"})

    assert f"match {WHEEL}, so {COPY}/.gitignore makes an exception" in ada.run("setup", "--no-preview").err
    packed = (ada.root / WHEEL).read_bytes()
    ada.commit("Set up")
    shutil.rmtree(ada.root / ".github")
    ada.git("checkout", "--", ".")

    assert "\r\n" in ada.read(WORKFLOW) and (ada.root / WHEEL).read_bytes() == packed
    for name in ("action.yml", "scripts/action", "locks/action.txt"):
        assert ada.read(f"{COPY}/{name}") == (PROJECT / name).read_text(encoding="utf-8")
    assert set(setup(ada).values()) == {"up to date"}
    assert (ada.git("status", "--porcelain"), workflow_checks(ada)) == ("", [])

    (ada.root / WHEEL).unlink()
    assert workflow_checks(ada) == [f"problem: {COPY} has no wheel."]
    setup(ada)
    assert (ada.root / WHEEL).read_bytes() == packed


def test_an_ignored_folder_gets_the_command_that_adds_it(ada):
    ada.write(".gitignore", "actions/\n")

    assert f"git add --force {COPY}" in ada.run("setup", "--json").err
    assert workflow_checks(ada) == [f"problem: git ignores {COPY}."]


def test_an_upgrade_replaces_the_copy_but_not_behind_an_edit(ada):
    def wheels():
        return [each.name for each in (ada.root / COPY).glob("*.whl")]

    setup(ada)
    make_older(ada)
    assert workflow_checks(ada)[0].startswith(f"note: {COPY} was packed from another version")
    assert (setup(ada)[SCRIPT], wheels()) == ("upgraded", [wheel.NAME])

    make_older(ada)
    mine = edit(ada, "old", "mine", SCRIPT)
    assert setup(ada, code=1)[SCRIPT] == "differs"
    assert (ada.read(SCRIPT), wheels()) == (mine, ["viber_gh-0.0.9-py3-none-any.whl"])
    assert (setup(ada, "--force")[SCRIPT], wheels()) == ("replaced", [wheel.NAME])


def test_a_copy_of_the_source_in_that_folder_is_left_alone(ada):
    for name in ("action.yml", "viber_gh/__init__.py"):
        ada.write(f"{COPY}/{name}", "# Ours\n")

    assert [path for path in setup(ada, "--uses", f"./{COPY}") if COPY in path] == []
    assert workflow_checks(ada) == []


def test_a_dry_run_names_the_copy_and_writes_nothing(ada):
    out = ada.run("setup", "--dry-run", "--no-preview").out

    assert f"would be created: {WHEEL}" in out and "--hash=" not in out
    assert not (ada.root / ".github").exists()


def test_a_job_that_can_write_takes_the_copy_from_the_default_branch(ada):
    ada.write(".github/viber-gh.yml", "specs: {require-archived: true}\nmodels: {default: {model: small}}\n")
    setup(ada, "--jobs", "triage,feedback,checks,archive,verify,e2e")

    files = (ada.root / ".github/workflows").iterdir()
    jobs = [job for file in files for job in load(file.read_text(encoding="utf-8"))["jobs"].values()]
    writing = [job["steps"] for job in jobs if "write" in job["permissions"].values()]
    assert len(writing) >= 8
    for checkout, action in writing:
        assert checkout["with"]["ref"] == "${{ github.event.repository.default_branch }}"
        assert action["uses"] == f"./{COPY}" and "hashFiles" in action["if"]
    assert load(ada.read(VERIFY))["jobs"]["verify"]["steps"][1]["with"]["path"].startswith(".git/")
    assert_linters_pass(ada.root)


def test_the_wheel_holds_the_actions_files_that_are_packaged_and_pip_can_install_it(tmp_path):
    members = wheel.installed_members()
    settings = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    packaged = [file for each in settings["package-data"]["viber_gh_action"] for file in PROJECT.glob(each)]
    assert {name for name in members if name.startswith("viber_gh_action/")} == {
        f"viber_gh_action/{file.relative_to(PROJECT).as_posix()}" for file in packaged
    }
    assert not any(name.endswith(".pyc") for name in members)

    (tmp_path / wheel.NAME).write_bytes(wheel.pack(members))
    options = ("-q", "--no-deps", "--no-index", "--no-compile", "--disable-pip-version-check")
    install = [sys.executable, "-m", "pip", "install", *options, "--target", "site", wheel.NAME]
    subprocess.run(install, cwd=tmp_path, check=True, capture_output=True)
    pack = (
        "from viber_gh.jobs.setup import wheel as w; open('again', 'wb').write(w.pack(w.installed_members()))"
    )
    subprocess.run([sys.executable, "-c", pack], cwd=tmp_path / "site", check=True)

    assert wheel.members_of(Path(tmp_path, "site", "again")) == members

"""The skills, the plugin that holds them, and `setup --skills`."""

import json
import re

import pytest
import yaml

from tests.action.tools import PROJECT
from tests.test_manual import COMMAND, faults_in
from viber_gh import __version__
from viber_gh.formats.workflows import stamps

PLUGIN = PROJECT / "templates/plugin"
SKILLS = sorted(each.name for each in (PLUGIN / "skills").iterdir())
FIX = ".claude/skills/viber-gh-fix-bug/SKILL.md"


def statuses(run):
    return {each["path"]: each["status"] for each in run.json["files"]}


def as_an_older_version_wrote_it(text):
    older = text.replace("# Fix a bug", "# Mend a bug")
    return older.replace(stamps.stamp_of(text), stamps.digest(older))


@pytest.mark.parametrize("name", SKILLS)
def test_every_command_and_flag_that_a_skill_names_exists(name):
    text = (PLUGIN / "skills" / name / "SKILL.md").read_text(encoding="utf-8")
    lines = COMMAND.findall(" ".join(text.split()))
    commands = [re.match(r"(?:plan|spec|e2e|forms) \S+|\S+", line)[0].split() for line in lines]

    assert len(lines) == text.count("`viber-gh ") > 3
    assert [line for line in lines if faults_in(line.split())] == []
    for flag in re.findall(r"`(--[\w-]+)`", text):
        assert any(not faults_in([*command, flag]) for command in commands), flag


def test_the_marketplace_leads_to_the_plugin_of_this_version():
    [entry] = json.loads((PROJECT / ".claude-plugin/marketplace.json").read_bytes())["plugins"]
    plugin = json.loads((PROJECT / entry["source"] / ".claude-plugin/plugin.json").read_bytes())

    assert (plugin["name"], plugin["version"]) == (entry["name"], __version__)


def test_setup_writes_only_the_skills_and_a_rerun_nothing(ada):
    paths = [f"{home}/skills/{name}/SKILL.md" for home in (".claude", ".agents") for name in SKILLS]

    ada.run("setup", "--skills", "--dry-run")
    assert ada.git("status", "-s") == ""
    assert statuses(ada.run("setup", "--skills", "--json")) == dict.fromkeys(paths, "created")

    for path in paths:
        front_matter = yaml.safe_load(ada.read(path).split("---\n")[1])
        assert (list(front_matter), front_matter["name"]) == (["name", "description"], path.split("/")[2])
    ada.write(FIX, "\ufeff" + ada.read(FIX).replace("\n", "\r\n"))
    assert statuses(ada.run("setup", "--skills", "--json")) == dict.fromkeys(paths, "up to date")


def test_an_untouched_skill_is_upgraded_and_an_edited_one_only_by_force(ada):
    ada.run("setup", "--skills")
    current = ada.read(FIX)
    ada.write(FIX, as_an_older_version_wrote_it(current))
    assert statuses(ada.run("setup", "--skills", "--json"))[FIX] == "upgraded"

    ada.write(FIX, ada.read(FIX) + "Mine.\n")
    assert statuses(ada.run("setup", "--skills", "--json"))[FIX] == "kept"

    ada.write(FIX, mine := as_an_older_version_wrote_it(current) + "Mine.\n")
    assert "viber-gh setup --skills --force" in ada.run("setup", "--skills", "--yes", code=1).out
    assert ada.read(FIX) == mine

    ada.run("setup", "--skills", "--force")
    [saved] = ada.root.glob(".temp/viber/setup/*")
    assert (ada.read(FIX), saved.read_text()) == (current, mine)


def test_without_the_flag_setup_upgrades_untouched_skills_and_leaves_the_rest(ada):
    ada.run("setup", "--skills")
    current, edited = ada.read(FIX), FIX.replace(".claude", ".agents")
    ada.write(FIX, as_an_older_version_wrote_it(current))
    ada.write(edited, "Mine.\n")
    (deleted := ada.root / ".agents/skills/viber-gh-qa-scenarios/SKILL.md").unlink()

    ada.run("setup", "--uses", "acme/viber-gh@v1", "--force")

    assert (ada.read(FIX), ada.read(edited), deleted.exists()) == (current, "Mine.\n", False)


def test_a_folder_of_skills_that_links_to_the_other_is_written_once(ada):
    ada.write(".agents/skills/mine/SKILL.md", "Mine.\n")
    (ada.root / ".claude").symlink_to(".agents")

    assert len(ada.run("setup", "--skills", "--json").json["files"]) == len(SKILLS)

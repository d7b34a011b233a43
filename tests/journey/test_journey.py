import pytest

from tests.action.tools import require
from tests.journey.story import ANSWERS, RIGHT, SHOP, TITLE, Journey
from tests.journey.surfaces import SURFACES
from tests.spec.conftest import broken_links
from viber_gh.system import browser

AUTHORS = {"cli": "ada", "action": "github-actions[bot]", "app": "shopkeeper[bot]"}


@pytest.mark.parametrize("surface", SURFACES)
def test_a_change_goes_from_its_issue_to_its_archive(github, tmp_path, surface):
    require(browser.system_chromium(), "Chromium is missing: run scripts/system chromium.")
    journey = Journey(github, tmp_path)
    # In a forked process, no command would have to make its own imports.
    journey.starts_each_command_once = surface == "cli"
    if surface != "cli":
        # It takes half the time, and the run under act covers browser tests in a workflow.
        journey.chromium = None

    issue, pull, thread, archive, contribution = journey.travel(SURFACES[surface])

    [triage] = [each for each in issue.conversation if "viber-gh:triage" in each.body]
    assert (triage.author, f"`{SHOP}:20`" in triage.body) == (AUTHORS[surface], True)
    assert (pull.title, "Closes #1" in pull.body, "TODO" in pull.body) == (TITLE, True, False)
    [reply], answer = thread.comments[1:], pull.commits[-2][0]
    assert (reply.author, answer[:7] in reply.body) == (AUTHORS[surface], True)
    assert [run.conclusion for run in pull.repo.runs if run.workflow == "CI"] == ["failure", "success"]
    assert "The change is shown" in pull.body
    ada = journey.ada
    assert RIGHT in ada.read(SHOP) and ada.git("ls-files", "docs/_specs") == ""
    assert ANSWERS["what-happened"] in ada.read(f"{archive}/spec.md")
    trail = ada.read(f"{archive}/outcome.md")
    assert [each in trail for each in (issue.url, pull.url, "QA-01", "Say why", "Addressed in")] == [True] * 5
    assert f"({pull.url}/commits/{answer}): Say why the sum comes first" in trail
    assert TITLE in ada.read("docs/specs/README.md") and broken_links(ada.root) == []

    [asked] = contribution.threads
    [reply] = asked.comments[1:]
    assert reply.author == ("kim" if surface == "cli" else AUTHORS[surface])
    assert contribution.head[:7] in reply.body and asked.resolved

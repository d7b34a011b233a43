import json
import random
from pathlib import Path

import pytest

from tests.conftest import ALIAS_BOMB
from viber_gh.config.loading import parse
from viber_gh.config.schema import Config
from viber_gh.errors import BadInput

DOCS = Path(__file__).parents[1] / "docs"
CLEAN = "version: 1\nfeedback:\n  ignore: [no, 3.10]\n  defer-labels: [später]\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "---\n# mine\nVersion: '1'\n\nFeedback:\n"
        "    Ignore:\n    - 'no'\n    -\n    - 3.10\n    defer_labels: später\n    verify:\n",
        "feedback: {ignore: 'no, 3.10', defer-labels: [später]}",
        "feedback:\n  <<: [&a {ignore: 'no, 3.10'}, *a, {ignore: b, defer-labels: später, verify: c}]\n"
        "  verify: ''",
    ],
)
def test_a_config_means_the_same_however_it_is_typed(text):
    feedback = parse(text, "config").feedback

    assert (feedback.ignore, feedback.defer_labels, feedback.verify) == (("no", "3.10"), ("später",), "")


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("Fix #{issue-number}", "Fix #{issue-number}"),
        ("Fix #{issue-number}: {summary}  # as at work\r", "Fix #{issue-number}: {summary}"),
        ("#{issue-number} {summary}", "#{issue-number} {summary}"),
        ("Fix it # {summary} would do too", "Fix it"),
        ("'Fix' #{issue-number}", "Fix"),
    ],
)
def test_a_titles_placeholder_after_a_hash_is_no_comment(typed, title):
    assert parse(f"pulls:\n  title: {typed}\n  #{{summary}} is known too\n", "config").pulls.title == title


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "feedback:\n  ignor: [a]\n",
            "viber-gh.yml:2: unknown key `feedback.ignor`.\nDid you mean `feedback.ignore`?",
        ),
        ("verify: make\n", "Did you mean `feedback.verify`?"),
        ("version: 2\n", "viber-gh.yml:1: this release reads `version: 1`"),
        ("feedback:\n\tignore: a\n", "viber-gh.yml:2:"),
        ("feedback:\n  verify: [a]\n", "viber-gh.yml:2: `feedback.verify` must hold text"),
        ("feedback:\n  verify: a\n  verify: b\n", "viber-gh.yml:3: `verify` is given twice"),
        (ALIAS_BOMB, "YAML aliases expand past the limit"),
        ("a: " + "[" * 5000, "nested more than 20 deep"),
        ("#" * 100_001, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_reported_with_its_line_before_any_request(pull, ada, github, text, message):
    ada.write(".github/viber-gh.yml", text)

    assert message in ada.feedback(code=2).err
    assert github.requests == []


def test_any_damage_gives_a_config_or_a_clear_error():
    dice = random.Random(1)
    outcomes = set()
    for _ in range(1000):
        text = list(CLEAN)
        for _ in range(dice.randrange(1, 4)):
            text.insert(
                dice.randrange(len(text)),
                dice.choice([*"\n:-[]{}&*!?|'\"#\t\0 ", "\n---\n", "!!python/object "]),
            )
        try:
            outcomes.add(type(parse("".join(text), "config")))
        except BadInput as error:
            assert error.cause.startswith("config")
            outcomes.add(BadInput)
    assert outcomes == {Config, BadInput}


def test_the_published_schema_and_the_manual_match_the_model():
    schema = Config.model_json_schema()

    assert json.loads((DOCS / "config.schema.json").read_bytes()) == schema
    for section in (
        "feedback",
        "triage",
        "issues",
        "pulls",
        "branching",
        "plans",
        "specs",
        "e2e",
        "commands",
    ):
        for key in schema["$defs"][f"{section.capitalize()}Config"]["properties"]:
            assert f"`{section}.{key}`" in (DOCS / "configuration.md").read_text(encoding="utf-8")

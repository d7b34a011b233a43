import re
import shlex

import click
import pytest

from tests.action.tools import PROJECT
from tests.spec.conftest import broken_links
from tests.standin.world import git
from viber_gh.cli.main import main

PAGES = [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md"), *PROJECT.glob("templates/**/*.j2")]
SOURCES = list(PROJECT.glob("viber_gh/**/*.py"))
# In a code span, at the start of a line, or after a prompt, a pipe or a colon.
COMMAND = re.compile(r"(?:`|^ *|[$|&:] )viber-gh ((?:[a-z]|--)[^`\n#|&,;(){}\"]*)", re.MULTILINE)


def faults_in(words):
    command = main
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        name, *words = words
        if name not in command.commands:
            return [name]
        command = command.commands[name]
    known = {"--help", *(flag for each in command.params for flag in (*each.opts, *each.secondary_opts))}
    flags = (re.match(r"\[?(--?[a-zA-Z][\w-]*)", word) for word in words)
    return [flag[1] for flag in flags if flag and flag[1] not in known]


@pytest.mark.parametrize(("line", "faults"), [("spec make", ["make"]), ("plan run [--fast] -y", ["--fast"])])
def test_a_wrong_command_or_flag_would_be_noticed(line, faults):
    assert faults_in(line.split()) == faults


def test_every_command_and_flag_that_a_page_or_a_message_names_exists():
    lines = {line for file in PAGES + SOURCES for line in COMMAND.findall(file.read_text(encoding="utf-8"))}

    assert len(lines) > 50
    assert [line for line in lines if faults_in(re.sub(r"\.(?: .*|$)", "", line).split())] == []


def test_the_readmes_triage_example_names_the_function_that_it_shows(someone):
    readme = (PROJECT / "README.md").read_text(encoding="utf-8")
    text, arguments, place = re.search(
        r'\$ echo "(.*)" \| viber-gh (.*)\n(?s:.*?)\n(1\. .*)', readme
    ).groups()
    reader = someone("reader")
    reader.git("clone", "-q", str(PROJECT), ".")

    out = reader.run(*shlex.split(arguments), stdin=text, env={"GH_TOKEN": None}).out

    assert re.sub(r":\d+", "", f"\n{place}\n") in re.sub(r":\d+", "", out)


def test_no_link_in_the_manual_is_broken(tmp_path):
    git(tmp_path, "clone", "-q", str(PROJECT), ".")
    # These are comments, whose links lead to places on a pull request's page.
    git(tmp_path, "rm", "-q", "tests/pr_feedback/bots/*.review.md")

    assert broken_links(tmp_path) == []

import pytest

from tests.spec.conftest import files_of
from tests.spec.samples import (
    ARCHIVE,
    GUIDE,
    KEY,
    PLAN,
    RUN,
)


def test_only_the_archive_is_committed_and_nothing_of_the_users_is_lost(planned):
    planned.write("staged.py", "staged\n")
    planned.write("docs/guide.md", f"{GUIDE}\nStaged.\n")
    planned.git("add", "-A")
    planned.write("docs/guide.md", f"{GUIDE}\nStaged.\nTyped.\n")
    planned.write(".git/info/exclude", "*.log\n")
    unheld = {"work/idea.md": "An idea.\n", "work/run.log": "A log.\n", "plan.md": f"{PLAN}\nA late note.\n"}
    for name, text in (unheld | {"new.md": "New.\n", "debug.log": "Ignored.\n"}).items():
        planned.write(f"{RUN}/{name}", text)
    planned.write("draft.md", f"[x]({RUN}/spec.md)\r\n")

    saved = planned.run("spec", "archive", KEY, "--json").json["saved"]

    assert {path: text.decode() for path, text in files_of(planned).items() if path.startswith(saved)} == {
        f"{saved}/{name}": text for name, text in unheld.items()
    }
    assert planned.git("status", "-s").split("\n") == ["MM docs/guide.md", "A  staged.py", "?? draft.md"]
    versions = [
        planned.git("show", "HEAD:docs/guide.md"),
        planned.git("show", ":docs/guide.md"),
        planned.read("docs/guide.md"),
    ]
    assert [(f"](specs/{KEY}/" in each, "Staged" in each, "Typed" in each) for each in versions] == [
        (True, False, False),
        (True, True, False),
        (True, True, True),
    ]
    assert (planned.read("draft.md"), planned.read(f"{ARCHIVE}/debug.log")) == (
        f"[x]({ARCHIVE}/spec.md)\r\n",
        "Ignored.\n",
    )
    assert planned.git("ls-files", f"{ARCHIVE}/new.md", f"{ARCHIVE}/debug.log") == f"{ARCHIVE}/new.md"


def test_odd_pages_a_roadmap_and_staged_text_survive_as_does_a_hooks_formatting(planned):
    link, roadmap = f"[x]({RUN}/spec.md)\n", "## Roadmap\n\n1. [Later][rfc]\n\n[rfc]: ../../guide.md\n"
    planned.commit("More", {"a.md": link, "b.md": link, f"{RUN}/plan.md": PLAN + roadmap})
    planned.commit("Settings", {".gitignore": "a.md\n", ".gitattributes": "b.md -diff\n"})
    planned.write(f"{RUN}/work/notes.md", "Only staged.\n")
    planned.git("add", "-A")
    planned.write(f"{RUN}/work/notes.md", "Notes.\n")
    planned.write(".git/hooks/pre-commit", f"#!/bin/sh\necho >>{ARCHIVE}/spec.md\ngit add {ARCHIVE}\n")
    (planned.root / ".git/hooks/pre-commit").chmod(0o755)

    saved = planned.run("spec", "archive", KEY, "--json").json["saved"]

    assert [planned.read(name) for name in ("a.md", "b.md")] == [link.replace(RUN, ARCHIVE)] * 2
    assert (planned.read(f"{saved}/work/notes.md.staged"), planned.git("status", "-s")) == (
        "Only staged.\n",
        "",
    )
    assert planned.read(f"{ARCHIVE}/roadmap.md") == roadmap


@pytest.mark.parametrize(
    "setting",
    [
        "sparse-checkout set --sparse-index docs",
        "update-index --split-index",
        "add --intent-to-add docs/later.txt",
        "update-index --skip-worktree docs/staged.txt",
        "update-index --assume-unchanged docs/staged.txt",
    ],
)
def test_the_commit_is_the_same_however_git_keeps_its_index(planned, setting):
    start = planned.git("rev-parse", "HEAD")
    planned.run("spec", "archive", KEY)
    plain = planned.git("rev-parse", "HEAD^{tree}")
    planned.git("reset", "-q", "--hard", start)
    planned.write("docs/staged.txt", "Other work.\n")
    planned.write("docs/later.txt", "More of it.\n")
    planned.git("add", "docs/staged.txt")
    planned.git(*setting.split())
    planned.write("docs/staged.txt", "Edited again.\n")
    others = planned.git("status", "-s")

    planned.run("spec", "archive", KEY)

    assert (planned.git("rev-parse", "HEAD^{tree}"), planned.git("status", "-s")) == (plain, others)


@pytest.mark.parametrize(
    "settings",
    [
        ["sparse-checkout set --cone --sparse-index docs/_specs app", "add -N app/new.py"],
        [
            "config core.splitIndex true",
            "config splitIndex.sharedIndexExpire now",
            "update-index --split-index",
            "add app/new.py",
        ],
    ],
    ids=["sparse and announced", "split and expiring"],
)
def test_an_index_that_git_itself_can_damage_is_left_as_it_was(planned, settings):
    planned.commit("More", {f"{each}/a.py": "" for each in ("app", "lib", "web", "docs/specs/old")})
    planned.write("app/new.py", "new\n")
    for setting in settings:
        planned.git(*setting.split())
    before = planned.git("status", "-s")

    planned.run("spec", "archive", KEY)

    assert planned.git("status", "-s") == before
    assert planned.git("show", "--name-only", "--format=", "--", "app", "lib", "web", "docs/specs/old") == ""
    assert f"{ARCHIVE}/spec.md" in planned.git("ls-files")

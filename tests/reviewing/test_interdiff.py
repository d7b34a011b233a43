import pytest

from tests.standin.world import git
from viber_gh.git.commits import Span
from viber_gh.git.interdiff import interdiff

TEXT = "".join(f"line {number}\n" for number in range(20))
TOP, BOTTOM = TEXT.replace("line 1\n", "top\n"), TEXT.replace("line 18\n", "bottom\n")
BOTH = TOP.replace("line 18\n", "bottom\n")
# The old base, the old version, the new base and the new version; and then what the author changed.
CASES = {
    "only the base edits it": ({"a": TEXT}, {"a": TOP}, {"a": BOTTOM}, {"a": BOTH}, []),
    "the base renames it": ({"a": TEXT}, {"a": TOP}, {"b": TEXT}, {"b": TOP}, []),
    "the base takes the change": ({"a": TEXT}, {"a": TOP}, {"a": TOP}, {"a": TOP}, []),
    "the base takes the new file": ({}, {"a": TEXT}, {"a": TEXT}, {"a": TEXT}, []),
    "it stays deleted": ({"a": TEXT}, {}, {"a": TOP}, {}, []),
    "the base deletes it": ({"a": TEXT}, {"a": TOP}, {}, {}, []),
    "a rebase undoes the base": (
        {"a": TEXT},
        {"a": TOP},
        {"a": BOTTOM},
        {"a": TOP},
        [("changed", "a", 1, 1)],
    ),
    "the change is dropped": (
        {"a": TEXT},
        {"a": TOP},
        {"a": BOTTOM},
        {"a": BOTTOM},
        [("changed", "a", 1, 1)],
    ),
    "a new file is renamed": ({}, {"a": TEXT}, {}, {"b": TOP}, [("renamed", "b", 1, 1)]),
    "a new file is dropped": ({}, {"a": TEXT}, {}, {}, [("deleted", "a", 0, 20)]),
    "a deletion is taken back": ({"a": TEXT}, {}, {"a": TEXT}, {"a": TEXT}, [("added", "a", 20, 0)]),
    "a binary file changes": ({}, {"a": "\0a"}, {}, {"a": "\0b"}, [("changed", "a", 0, 0)]),
    "both edit a line": ({"a": "x\n"}, {"a": "y\n"}, {"a": "z\n"}, {"a": "w\n"}, [("changed", "a", 2, 2)]),
    "the base edits the next line": (
        *({"a": "a\r\nb\r\n"}, {"a": "A\r\nb\r\n"}, {"a": "a\r\nB\r\n"}, {"a": "A\r\nB\r\n"}),
        [],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_only_what_the_author_did_is_a_change(tmp_path, case):
    *versions, expected = CASES[case]
    git(tmp_path, "init", "-q", "--template=")

    def tree(files):
        blobs = {
            path: git(tmp_path, "hash-object", "-w", "--stdin", stdin=text.encode())
            for path, text in files.items()
        }
        entries = "".join(f"100644 blob {sha}\t{path}\n" for path, sha in blobs.items())
        return git(tmp_path, "mktree", stdin=entries.encode())

    trees = list(map(tree, versions))
    changes = interdiff(tmp_path, Span(*trees[:2]), Span(*trees[2:]))

    assert [(each.status, each.path, each.added, each.removed) for each in changes] == expected

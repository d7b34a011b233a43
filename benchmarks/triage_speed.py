"""Times the whole command on Django beside bm25s, and on ten copies of Django."""

import compileall
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

from benchmarks.speed import PROJECT, timed
from benchmarks.triage_data import parser, read_issues
from tests.standin.developer import COMMAND
from tests.standin.world import git
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage import index
from viber_gh.jobs.triage.cache import Cache
from viber_gh.jobs.triage.roles import FileRole, ending_of, endings, with_role

BM25S = """
import sys, bm25s, snowballstemmer
from pathlib import Path
texts = [file.read_text(errors="replace") for file in Path(sys.argv[1]).iterdir()]
options = dict(stopwords="en", stemmer=snowballstemmer.stemmer("english"), show_progress=False)
retriever = bm25s.BM25()
retriever.index(bm25s.tokenize(texts, **options), show_progress=False)
retriever.retrieve(bm25s.tokenize([Path(sys.argv[2]).read_text()], **options), k=10, show_progress=False)
"""


def copies(contents, count, folder):
    """Each copy's files differ, so that the cache cannot share them."""
    for number in range(count):
        for path, content in contents.items():
            file = folder / f"copy{number}" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content + f"\n# copy {number}\n".encode())
    for command in (
        ["init", "-q"],
        ["add", "-A"],
        ["-c", "gc.auto=0", "commit", "-qm", "Copies"],
        ["repack", "-dq", "--window=0"],
    ):
        git(folder, *command)


def main():
    options = parser(__doc__)
    options.add_argument("--runs", type=int, default=7)
    options.add_argument("--scale", action="store_true", help="also time one copy of the files against ten")
    arguments = options.parse_args()
    issues = [issue for issue in read_issues(arguments) if issue["repo"] == "django/django"][
        -arguments.runs :
    ]
    compileall.compile_dir(PROJECT / "viber_gh", quiet=1)
    snapshot = CommitTree.of(issues[-1]["clone"], issues[-1]["base_commit"])
    indexed = index.build(snapshot, set(), Cache(may_write=False))
    tests = [
        path for path in with_role(indexed.roles, FileRole.TEST) if ending_of(path) not in endings("style")
    ]
    contents = snapshot.read([*indexed.sources, *tests])

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "files").mkdir()
        for number, content in enumerate(contents.values()):
            (folder / "files" / str(number)).write_bytes(content)
        text = folder / "issue.txt"

        def run(command, clone):
            place = SimpleNamespace(
                root=clone, env=lambda: os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
            )
            return timed(command, place)

        def cold_and_warm(clone, revision):
            shutil.rmtree(folder / "cache", ignore_errors=True)
            return [run([COMMAND, "triage", "--text", text, "--at", revision], clone) for _ in range(2)]

        rounds = []
        for issue in issues:
            text.write_text(f"{issue['title']}\n{issue['body']}", encoding="utf-8")
            baseline = run([sys.executable, "-c", BM25S, folder / "files", text], folder)
            rounds.append([baseline, *cold_and_warm(snapshot.directory, snapshot.commit)])
        print(f"{len(contents):,} files, {sum(map(len, contents.values())) / 1e6:.0f} MB\n")
        print("| | Seconds | Share of bm25s's time | Peak MB |\n|---|--:|--:|--:|")
        for column, label in enumerate(("bm25s", "viber-gh, cold", "viber-gh, warm")):
            seconds = statistics.median(each[column][0] for each in rounds)
            share = statistics.median(each[column][0] / each[0][0] for each in rounds)
            print(
                f"| {label} | {seconds:.2f} | {share:.2f} | {max(each[column][1] for each in rounds):.0f} |"
            )

        for count in (1, 10) if arguments.scale else ():
            copies(contents, count, folder / f"times{count}")
            (cold, peak), (warm, _) = cold_and_warm(folder / f"times{count}", "HEAD")
            print(f"{count} copies: {cold:.2f} s cold, {warm:.2f} s warm, {peak:.0f} MB")


if __name__ == "__main__":
    main()

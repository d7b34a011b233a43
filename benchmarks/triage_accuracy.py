"""Scores the real command, with weights that never saw the repository, beside bm25s. Run triage_fit first."""

import json
import os
import posixpath
import subprocess
from collections import Counter
from functools import partial
from multiprocessing import Pool

import bm25s
import snowballstemmer

from benchmarks.triage_data import has_right_file, parser, print_accuracy, read_issues, weights_without
from tests.standin.developer import COMMAND
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage.roles import FileRole, roles_by_path


def run_command(issue, work):
    environment = os.environ | {"VIBER_GH_TRIAGE_WEIGHTS": str(weights_without(issue["repo"], work))}
    command = [COMMAND, "triage", "--text", "-", "--at", issue["base_commit"], "--json"]
    text = f"{issue['title']}\n{issue['body']}".encode()
    return json.loads(subprocess.check_output(command, input=text, cwd=issue["clone"], env=environment))


def run_bm25s(issue):
    """Over path and content, with stemming, and with tests and documents already left out for it."""
    snapshot = CommitTree.of(issue["clone"], issue["base_commit"])
    paths = [path for path, role in roles_by_path(snapshot).items() if role is FileRole.SOURCE]
    texts = snapshot.texts(paths)
    paths = list(texts)
    tokenize = partial(
        bm25s.tokenize, stopwords="en", stemmer=snowballstemmer.stemmer("english"), show_progress=False
    )
    retriever = bm25s.BM25()
    retriever.index(tokenize([f"{path}\n{text}" for path, text in texts.items()]), show_progress=False)
    query = tokenize([f"{issue['title']}\n{issue['body']}"])
    return [
        paths[index] for index in retriever.retrieve(query, k=min(5, len(paths)), show_progress=False)[0][0]
    ]


def real_size(files):
    areas = len({posixpath.dirname(path) for path in files})
    return "S" if areas == 1 and len(files) <= 3 else "M" if areas <= 3 or len(files) <= 10 else "L"


def main():
    options = parser(__doc__)
    options.add_argument("--only", choices=["viber-gh", "bm25s"])
    arguments = options.parse_args()
    issues = read_issues(arguments)
    print("| | Acc@1 | Acc@3 | Acc@5 | A right file in the top five |\n|---|--:|--:|--:|--:|")
    with Pool() as pool:
        if arguments.only != "viber-gh":
            print_accuracy("bm25s", issues, pool.map(run_bm25s, issues, chunksize=8))
        if arguments.only == "bm25s":
            return
        reports = pool.map(partial(run_command, work=arguments.work), issues, chunksize=8)
    rankings = [[file["path"] for file in report["files"]] for report in reports]
    print_accuracy("viber-gh", issues, rankings)

    results = list(zip(issues, reports, rankings, strict=True))
    print(
        "\n| Confidence | Said of | A right file in the top three | In the files shown |\n|---|--:|--:|--:|"
    )
    for level in ("high", "medium", "low"):
        said = [each for each in results if each[1]["confidence"] == level]
        right = sum(has_right_file(issue, ranking, 3) for issue, _, ranking in said)
        shown = sum(
            any(file["shown"] and file["path"] in issue["files"] for file in report["files"])
            for issue, report, _ in said
        )
        print(
            f"| {level} | {len(said)} ({len(said) / len(issues):.0%}) | "
            f"{right / len(said):.1%} | {shown / len(said):.1%} |"
        )
    sizes = Counter((real_size(issue["files"]), report["size"]) for issue, report, _ in results)
    print("\n| The fix's size, then the report's | S | M | L |\n|---|--:|--:|--:|")
    for real in "SML":
        print(f"| {real} |", " | ".join(str(sizes[real, said]) for said in "SML"), "|")
    print("\nKinds:", dict(Counter(report["kind"] for report in reports)))


if __name__ == "__main__":
    main()

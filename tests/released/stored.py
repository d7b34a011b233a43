"""Puts what a release stored back where it was. v1/README.md explains the names and the placeholders."""

import json
from pathlib import Path

from tests.standin.world import Comment, Issue

V1 = Path(__file__).with_name("v1")


def read_json(name):
    return json.loads((V1 / name).read_bytes())


def restore(name, developer, github):
    """Gives the text of each file by its path."""
    folder, files = V1 / name, {}
    for file in filter(Path.is_file, folder.rglob("*")):
        path = f"/{file.relative_to(folder).as_posix()}".replace("/dot-", "/.")[1:].removesuffix(".stored")
        text = file.read_bytes().decode().replace("@CLONE@", str(developer.root))
        files[path] = text.replace("@PORT@", github.url.rpartition(":")[2])
        developer.write(path, files[path])
    assert files, f"{folder} is empty"
    return files


def comments(stored):
    return [Comment(**each) for each in stored]


def add_issues(repo, stored):
    for facts in stored:
        issue = Issue(repo, **facts | {"conversation": comments(facts["conversation"])})
        repo.issues[issue.number] = issue

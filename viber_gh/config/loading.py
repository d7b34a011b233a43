"""Reads `.github/viber-gh.yml`, and names the line and the remedy of a mistake in it."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import get_args, get_origin

from pydantic import BaseModel, ValidationError

from viber_gh.config.schema import Config
from viber_gh.errors import BadInput
from viber_gh.system import files
from viber_gh.text import yamltree

_DEEPEST_KEY = 10
# YAML would take the end of `title: Fix #{issue-number}` for a comment.
_BARE_TITLE = re.compile(
    r"""^(?P<key>\ ++title:\ ++)(?P<title>(?!["'])(?:[^#\n]*\ )?\#\{[\w-]++\}(?>\ *+(?!\#[^{])\S++)*+)""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_EXPECTED = {
    "model_type": "keys and values",
    "dict_type": "keys and values",
    "int_parsing": "a whole number",
    "greater_than": "a number above 0",
    "greater_than_equal": "a number from 0",
    "folder": "a folder inside the repository, such as docs/specs",
    "tuple_type": "a list",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
}


def load(root: Path) -> Config:
    for name in files.CONFIG_PATHS:
        text = files.read_text(files.inside(root, root / name), limit=files.CONFIG_LIMIT)
        if text is not None:
            return parse(text, name.as_posix())
    return Config.model_construct()


def parse(text: str, name: str) -> Config:
    """Validate a config's text. `name` is its file's, for errors."""
    text = text.replace("\xa0", " ")  # As pasted from a web page.
    document = yamltree.load(_BARE_TITLE.sub(_quoted_title, text), name)
    lines: dict[tuple[str, ...], int] = {}
    try:
        return Config.model_validate((_plain(document, (), lines, name) if document else None) or {})
    except ValidationError as error:
        first = error.errors()[0]
        keys = tuple(part for part in first["loc"] if isinstance(part, str))
        where = f"{name}:{lines.get(keys, 1)}"
        if first["type"] == "extra_forbidden":
            raise BadInput(f"{where}: unknown key `{'.'.join(keys)}`.", _suggestion(keys)) from error
        if first["type"] == "missing":
            raise BadInput(
                f"{name}:{lines.get(keys[:-1], 1)}: `{'.'.join(keys)}` is missing.", "Add it."
            ) from error
        if keys == ("version",):
            raise BadInput(f"{where}: this release reads `version: 1`.", "Set it, or upgrade.") from error
        expected = _EXPECTED.get(first["type"]) or first.get("ctx", {}).get("expected", "text")
        raise BadInput(
            f"{where}: `{'.'.join(keys) or 'the file'}` must hold {expected}.", "See docs/configuration.md."
        ) from error


def _quoted_title(match: re.Match[str]) -> str:
    return match["key"] + "'" + match["title"].replace("'", "''") + "'"


def _plain(
    node: yamltree.Node, keys: tuple[str, ...], lines: dict[tuple[str, ...], int], name: str
) -> object:
    """Convert the node to plain data, and note each key's line in `lines`."""
    if isinstance(node, yamltree.Scalar):
        return None if node.is_null else node.text
    if len(keys) > _DEEPEST_KEY:
        return {}
    if isinstance(node, yamltree.Items):
        return [value for item in node.nodes if (value := _plain(item, (*keys, ""), {}, name)) is not None]
    mapping = {}
    for key_node, value_node in node.pairs:
        key = key_node.text.lower().replace("_", "-")
        if (*keys, key) in lines:
            raise BadInput(f"{name}:{key_node.line}: `{key}` is given twice.", "Keep one.")
        lines[*keys, key] = key_node.line
        if (value := _plain(value_node, (*keys, key), lines, name)) is not None:
            mapping[key] = value
    return mapping


def _key_paths(model: type[BaseModel], prefix: str = "") -> list[str]:
    paths = []
    for name, field in model.model_fields.items():
        paths.append(prefix + (field.alias or name))
        inner = f"{paths[-1]}.NAME." if get_origin(field.annotation) is dict else f"{paths[-1]}."
        for section in get_args(field.annotation) or [field.annotation]:
            if isinstance(section, type) and issubclass(section, BaseModel):
                paths += _key_paths(section, inner)
    return paths


def _suggestion(keys: Sequence[str]) -> str:
    # Several sections have `labels`, and the one that is being typed in should win.
    paths = sorted(_key_paths(Config), key=lambda path: not path.startswith(f"{keys[0]}."))
    by_last_part = {path.rpartition(".")[2]: path for path in reversed(paths)}
    if near := difflib.get_close_matches(keys[-1], by_last_part, n=1):
        return f"Did you mean `{by_last_part[near[0]]}`?"
    return "docs/configuration.md lists the keys."

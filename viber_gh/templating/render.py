"""Fills the Jinja templates. A repository may override those under `comments/`."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined, TemplateSyntaxError

from viber_gh.errors import BadInput
from viber_gh.system import files
from viber_gh.text import escape, markdown

OVERRIDES = Path(".github", "viber-gh")
_OVERRIDE_LIMIT = 100_000
_CONFINED_SECONDS = 20
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "SYSTEMROOT")
# Each process may take 300 MB, and too many at once would all run out of time.
_confined_processes = threading.BoundedSemaphore(8)
is_confined = ContextVar("is_confined", default=False)
"""Set where a repository must not be able to wear the machine out."""


def _environment(kind: type[Environment], loader: PackageLoader | None) -> Environment:
    environment = kind(
        loader=loader,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        code_span=markdown.code_span,
        code=escape.code,
        fenced=markdown.fenced,
        quote=markdown.quote,
        one_line=escape.one_line,
        printable=escape.printable,
    )
    return environment


@cache
def _packaged(*, cached_on_disk: bool) -> Environment:
    environment = _environment(Environment, PackageLoader("viber_gh_templates", ""))
    environment.auto_reload = False
    # Compiling the templates takes longer than filling them for fifty threads.
    if cached_on_disk and (folder := files.cache_folder("templates")):
        environment.bytecode_cache = FileSystemBytecodeCache(str(folder))
    return environment


def render(name: str, **values: object) -> str:
    return _packaged(cached_on_disk=True).get_template(f"{name}.j2").render(values)


def render_uncached(name: str, **values: object) -> str:
    """Fill a template without writing the cache, which a dry run may not do."""
    return _packaged(cached_on_disk=False).get_template(f"{name}.j2").render(values)


def comment_templates() -> set[str]:
    names = _packaged(cached_on_disk=False).list_templates()
    return {name.removeprefix("comments/") for name in names if name.startswith("comments/")}


def check_syntax(source: str, name: str) -> None:
    try:
        _environment(Environment, None).compile(source)
    except TemplateSyntaxError as error:
        raise BadInput(f"{name}:{error.lineno}: {error.message}", "Mend it, or delete it.") from error


def render_comment(name: str, root: Path, **values: object) -> str:
    """Fill a comment's template, or the repository's override of it.

    Values that hold other people's words must be escaped already, so that no override can undo it.
    """
    override = (OVERRIDES / f"{name}.j2").as_posix()
    source = files.read_text(files.inside(root, root / override), limit=_OVERRIDE_LIMIT)
    if source is None:
        return render_uncached(f"comments/{name}", **values).strip()

    remedy = f"Mend it, or delete it to get the built-in text. It is given: {', '.join(values)}."
    text, fault = (_fill_confined if is_confined.get() else fill_override)(source, values)
    if fault:
        raise BadInput(f"{override}:{fault}", remedy)
    return text


def fill_override(source: str, values: Mapping[str, object]) -> tuple[str, str]:
    """Fill a repository's template in Jinja's sandbox. Return the text and, if it fails, the reason."""
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    try:
        return _environment(ImmutableSandboxedEnvironment, None).from_string(source).render(
            values
        ).strip(), ""
    except TemplateSyntaxError as error:
        return "", f"{error.lineno}: {error.message}"
    except Exception as error:  # A template is a program, and can fail in any way.
        return "", f" {str(error)[:500] or type(error).__name__}"


def _fill_confined(source: str, values: Mapping[str, object]) -> tuple[str, str]:
    """Fill it in a process of its own, since Jinja's sandbox limits neither time nor memory."""
    with _confined_processes, suppress(subprocess.SubprocessError):
        answer = subprocess.run(
            [sys.executable, "-I", "-m", "viber_gh.templating.sandbox"],
            input=json.dumps([source, values]).encode(),
            env={name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ},
            capture_output=True,
            timeout=_CONFINED_SECONDS,
            check=True,
        )
        text, fault = json.loads(answer.stdout)
        return text, fault
    return "", " it takes too much time or memory."

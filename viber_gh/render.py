"""Fills the Jinja templates. A repository may override those under `comments/`."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined, TemplateSyntaxError

from viber_gh import files, inert, markdown
from viber_gh.errors import BadInput

OVERRIDES = Path(".github", "viber-gh")
_OVERRIDE_LIMIT = 100_000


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
        code=inert.code,
        fenced=markdown.fenced,
        quote=markdown.quote,
        one_line=inert.one_line,
        printable=inert.printable,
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
    """For what a dry run shows, since it may not even write a cache."""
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
    """Values that hold other people's words must be inert already, so that no override can revive them."""
    override = (OVERRIDES / f"{name}.j2").as_posix()
    source = files.read_text(files.inside(root, root / override), limit=_OVERRIDE_LIMIT)
    if source is None:
        return render_uncached(f"comments/{name}", **values).strip()

    from jinja2.sandbox import ImmutableSandboxedEnvironment

    remedy = f"Mend it, or delete it to get the built-in text. It is given: {', '.join(values)}."
    try:
        return _environment(ImmutableSandboxedEnvironment, None).from_string(source).render(values).strip()
    except TemplateSyntaxError as error:
        raise BadInput(f"{override}:{error.lineno}: {error.message}", remedy) from error
    except Exception as error:  # A template is a program, and can fail in any way.
        raise BadInput(f"{override}: {error}", remedy) from error

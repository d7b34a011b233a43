"""Fills the Jinja templates. A repository may override those under `comments/`."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, TemplateSyntaxError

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
        fenced=markdown.fenced,
        quote=markdown.quote,
        one_line=inert.one_line,
        printable=inert.printable,
    )
    return environment


@cache
def _packaged() -> Environment:
    return _environment(Environment, PackageLoader("viber_gh_templates", ""))


def render(name: str, **values: object) -> str:
    return _packaged().get_template(f"{name}.j2").render(values)


def render_comment(name: str, root: Path, **values: object) -> str:
    """Values that hold other people's words must be inert already, so that no override can revive them."""
    override = files.inside(root, root / OVERRIDES / f"{name}.j2")
    source = files.read_text(override, limit=_OVERRIDE_LIMIT)
    if source is None:
        return render(f"comments/{name}", **values).strip()

    from jinja2.sandbox import ImmutableSandboxedEnvironment

    remedy = f"Mend it, or delete it to get the built-in text. It is given: {', '.join(values)}."
    try:
        return _environment(ImmutableSandboxedEnvironment, None).from_string(source).render(values).strip()
    except TemplateSyntaxError as error:
        raise BadInput(f"{override}:{error.lineno}: {error.message}", remedy) from error
    except Exception as error:  # A template is a program, and can fail in any way.
        raise BadInput(f"{override}: {error}", remedy) from error

"""Tells whether an extra, an optional set of dependencies such as `e2e`, is installed."""

from importlib.util import find_spec

from viber_gh.errors import ViberError

EXTRAS = {
    "e2e": ("defusedxml", "gherkin", "openpyxl", "playwright", "pytest_playwright", "slugify", "xdist"),
    "app": ("cryptography", "dbos", "jwt", "prometheus_client", "starlette", "uvicorn"),
    "mcp": ("mcp",),
    "llm": ("openai", "pydantic_ai"),
}


class MissingExtra(ViberError):
    """An extra that a command needs is not installed."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"The `{name}` extra is not installed.",
            f'In viber-gh\'s clone, run `pipx install --force ".[{name}]"` or `pip install ".[{name}]"`. '
            '".[all]" has every extra.',
        )


def is_installed(name: str) -> bool:
    return all(map(find_spec, EXTRAS[name]))


def require_module(module: str, extra: str) -> None:
    """Require one library of an extra, for work that can do without the others."""
    if not find_spec(module):
        raise MissingExtra(extra)


def require(name: str) -> None:
    if not is_installed(name):
        raise MissingExtra(name)

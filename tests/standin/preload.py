"""What a warm process does once, so that no fork has to do it again."""

import pkgutil
import ssl
from importlib import import_module

# A kind of warm process is some of these parts, joined by "+". One process with all of them would make each
# fork slower for the sake of a few.
LIBRARIES = {
    "command": "click encodings.utf_8_sig filelock githubkit httpcore jinja2.sandbox markdown_it pathspec "
    "platformdirs.unix pydantic.main pydantic.type_adapter rich._emoji_codes rich.cells yaml",
    "app": "psycopg sqlalchemy.dialects.postgresql sqlalchemy.dialects.sqlite uvicorn.protocols.http.auto",
    "e2e": "gherkin.parser playwright.sync_api slugify",
    "llm": "anyio._backends._asyncio genai_prices.data openai.resources.chat.chat pydantic_ai.models.openai "
    "pydantic_ai.providers.openai",
    "mcp": "anyio._backends._asyncio mcp.server.stdio",
    # It has nothing of viber-gh, because generated tests must run without it.
    "pytest": "anyio.pytest_plugin pdb pytest platformdirs.pytest_plugin pytest_playwright.pytest_playwright "
    "xdist.dsession xdist.looponfail xdist.plugin",
}
REST_AREAS = ("actions", "apps", "checks", "git", "issues", "pulls", "reactions", "repos")
# The packages that may import an extra's libraries at the top of a module.
PACKAGES_OF_EXTRAS = {"app": "viber_gh.app", "e2e": "viber_gh.jobs.e2e", "mcp": "viber_gh.mcp"}


def preload(parts):
    for part in parts:
        for name in LIBRARIES[part].split():
            import_module(name)
    if "command" in parts:
        for name in modules_with(parts):
            import_module(name)
        for area in REST_AREAS:
            import_module(f"githubkit_schemas.v2026_03_10.rest.{area}")
        compile_templates()
        compile_patterns()
        if "e2e" in parts:
            compile_steps()
        rehearse_a_command()


def modules_with(extras):
    """Return the names of viber-gh's modules, except those that belong to other extras."""
    left_out = tuple(f"{package}." for extra, package in PACKAGES_OF_EXTRAS.items() if extra not in extras)
    modules = pkgutil.walk_packages(import_module("viber_gh").__path__, "viber_gh.")
    return [
        each.name
        for each in modules
        if not each.name.startswith(left_out) and each.name != "viber_gh.__main__"
    ]


def compile_templates():
    """Compile the packaged templates. Each test has an empty cache folder, and would do it again."""
    from jinja2 import Environment

    from viber_gh.templating import render

    compile_anew, compiled = Environment.compile, {}

    def compile_once(environment, source, name=None, filename=None, raw=False, defer_init=False):
        if filename is None or raw or defer_init:
            return compile_anew(environment, source, name, filename, raw, defer_init)
        key = (type(environment), filename, source)
        if key not in compiled:
            compiled[key] = compile_anew(environment, source, name, filename)
        return compiled[key]

    Environment.compile = compile_once
    templates = render._packaged(cached_on_disk=False)
    for name in templates.list_templates(["j2"]):
        templates.get_template(name)


def compile_patterns():
    """Fill the caches of the slowest regular expressions, the Markdown parser and the stemmer."""
    import snowballstemmer

    from viber_gh.jobs.pr_feedback.reading import boilerplate, phrases, wording
    from viber_gh.jobs.triage import roles
    from viber_gh.jobs.triage import wording as triage_wording
    from viber_gh.text import markdown

    for name in phrases._table():
        phrases.pattern(name)
    for name in triage_wording._table()["names"]:
        triage_wording.name_pattern(name)
    for name in triage_wording._table()["signs"]:
        triage_wording.sign(name)
    for name in roles._table():
        roles._pattern(name)
    boilerplate.fold("Warm", by_bot=True)
    wording.is_known("the")
    markdown.tokens("*Warm*", inline=True)
    markdown.tokens("# Warm\n\n- [a](b)")
    snowballstemmer.stemmer("english")


def compile_steps():
    """Compile the wordings of the steps of scenarios."""
    from viber_gh.jobs.e2e.steps import clicks, http, idioms, inputs, navigation, records, words

    for table in (
        clicks.rules,
        http.actions,
        http.checks,
        idioms.idioms,
        inputs.rules,
        navigation.rules,
        records.rules,
    ):
        for wording, _ in table._rules:
            words.matches(wording, "warm")


def rehearse_a_command():
    """Use the libraries that each command needs, because they set much up on their first use."""
    import click
    import httpx

    from viber_gh.cli.main import main
    from viber_gh.config.schema import Config

    Config.model_rebuild()
    ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    with httpx.Client(transport=httpx.MockTransport(lambda _: httpx.Response(200, json={}))) as client:
        client.post("http://127.0.0.1/warm", params={"page": 1}, json={}, headers={"Accept": "*/*"}).json()
    for command in (main, *main.commands.values()):
        command.make_parser(click.Context(command))

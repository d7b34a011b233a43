"""The warm process: does once what each run would do anew, and then forks for each request from forked.py."""

import fcntl
import gc
import json
import multiprocessing
import os
import pkgutil
import re
import runpy
import select
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from tests.standin import forked

# A kind is some of these names, joined by "+". All at once would slow each fork for the sake of a few.
LIBRARIES = {
    "command": "click encodings.utf_8_sig filelock githubkit httpcore jinja2.sandbox markdown_it pathspec "
    "platformdirs.unix pydantic.main pydantic.type_adapter rich._emoji_codes rich.cells yaml",
    "app": "psycopg sqlalchemy.dialects.postgresql sqlalchemy.dialects.sqlite uvicorn.protocols.http.auto",
    "e2e": "gherkin.parser playwright.sync_api slugify",
    "llm": "openai.resources.chat pydantic_ai.models.openai pydantic_ai.providers.openai",
    # For generated tests, which may not need viber-gh.
    "pytest": "anyio.pytest_plugin pdb pytest platformdirs.pytest_plugin pytest_playwright.pytest_playwright "
    "xdist.dsession xdist.looponfail xdist.plugin",
}
EXTRA = re.compile(r"(?<=\.)(?:__main__|app|e2e|mcp)(?![a-z])")


def import_for(parts):
    for part in parts:
        for name in LIBRARIES[part].split():
            import_module(name)
    if "command" in parts:
        for module in pkgutil.walk_packages(import_module("viber_gh").__path__, "viber_gh."):
            extra = EXTRA.search(module.name)
            if not extra or extra[0] in parts:
                import_module(module.name)
        for area in ("actions", "apps", "checks", "git", "issues", "pulls", "reactions", "repos"):
            import_module(f"githubkit_schemas.v2026_03_10.rest.{area}")
        compile_templates()
        compile_patterns()


def compile_templates():
    """Compile the packaged templates. Each test has an empty cache folder, and would do it again."""
    from jinja2 import Environment

    from viber_gh.templating import render

    compile_anew, compiled = Environment.compile, {}

    def compile_once(environment, source, name=None, filename=None, raw=False, defer_init=False):
        if filename is None:
            return compile_anew(environment, source, name, filename, raw, defer_init)
        if (filename, source) not in compiled:
            compiled[filename, source] = compile_anew(environment, source, name, filename)
        return compiled[filename, source]

    Environment.compile = compile_once
    templates = render._packaged(cached_on_disk=False)
    for name in templates.list_templates(["j2"]):
        templates.get_template(name)


def compile_patterns():
    import snowballstemmer

    from viber_gh.jobs.pr_feedback.reading import boilerplate, phrases, wording
    from viber_gh.text import markdown

    for name in phrases._table():
        phrases.pattern(name)
    boilerplate.fold("Warm", by_bot=True)
    wording.is_known("the")
    markdown.tokens("*Warm*", inline=True)
    markdown.tokens("# Warm\n\n- [a](b)")
    snowballstemmer.stemmer("english")


def serve(listener):
    """Fork for each connection, and send it the exit code. Only a fork returns, with its connection."""
    address, clients = Path(listener.getsockname()), {}
    has_ended, wake = socket.socketpair()
    wake.setblocking(False)
    signal.set_wakeup_fd(wake.fileno())
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    while is_wanted(address):
        events = select.poll()
        for each in (listener, has_ended):
            events.register(each, select.POLLIN)
        for each in clients.values():
            events.register(each, select.POLLHUP)
        ready = dict(events.poll(1000))
        if has_ended.fileno() in ready:
            has_ended.recv(4096)
        for pid, connection in list(clients.items()):
            is_abandoned = connection.fileno() in ready
            if is_abandoned:
                kill(pid)
            ended, status = os.waitpid(pid, 0 if is_abandoned else os.WNOHANG)
            if ended:
                with clients.pop(pid), suppress(ConnectionError):
                    connection.sendall(os.waitstatus_to_exitcode(status).to_bytes(4, signed=True))
        if listener.fileno() in ready:
            connection = listener.accept()[0]
            if not (pid := os.fork()):
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                signal.signal(signal.SIGINT, signal.default_int_handler)
                for each in (listener, has_ended, wake, *clients.values()):
                    each.close()
                return connection
            clients[pid] = connection
    for pid in clients:
        kill(pid)
    os._exit(0)


def is_wanted(address):
    try:
        os.kill(int(address.with_name("owner").read_text()), 0)
    except OSError:
        return False
    return True


def kill(pid):
    """Kill a fork, and the process group that it leads, if any."""
    os.kill(pid, signal.SIGKILL)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def become(connection):
    """Take on the files, folder, environment and process group of a request, and return its arguments."""
    with connection:
        greeting, received, *_ = socket.recv_fds(connection, 1, 64)
        if not greeting:
            os._exit(0)
        with connection.makefile() as lines:
            request = json.loads(lines.readline())
        try:
            os.setpgid(0, request["group"])
        except PermissionError:  # That group is in another session.
            os.setpgid(0, 0)
        connection.sendall(os.getpid().to_bytes(4, signed=True))
    # They are first moved out of the way of the numbers that they are to have.
    moved = [fcntl.fcntl(each, fcntl.F_DUPFD, max(request["files"]) + 1) for each in received]
    for each in received:
        os.close(each)
    for number, each in zip(request["files"], moved, strict=True):
        os.dup2(each, number)
        os.close(each)
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        errors = "backslashreplace" if name == "stderr" else "surrogateescape"
        buffering = 1 if name == "stderr" else -1
        stream = open(number, "w" if number else "r", buffering, "utf-8", errors, closefd=False)  # noqa: SIM115
        setattr(sys, name, stream)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    sys.dont_write_bytecode = "PYTHONDONTWRITEBYTECODE" in os.environ
    return request["arguments"]


def interpret(arguments):
    """Do what Python does with these arguments."""
    match arguments:
        case ["-u" | "-B", *rest]:
            interpret(rest)
        case ["-c", code, *rest]:
            sys.argv, sys.path[0] = ["-c", *rest], ""
            exec(code, {"__name__": "__main__"})
        case ["-m", module, *rest]:
            sys.argv, sys.path[0] = [module, *rest], str(Path.cwd())
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case [script, *_]:
            sys.argv, sys.path[0] = arguments, str(Path(script).parent)
            runpy.run_path(script, run_name="__main__")


def exit_code_of(arguments):
    try:
        interpret(arguments)
    except SystemExit as end:
        if isinstance(end.code, int | None):
            return end.code or 0
        print(end.code, file=sys.stderr)
        return 1
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


def main(kind, descriptor):
    listener = socket.socket(fileno=int(descriptor))
    forked.use_folder(Path(listener.getsockname()).parent)
    parts = kind.split("+")
    gc.disable()
    import_for(parts)
    # The Pythons that the program starts are forks too: the App's worker, and the runs of generated tests.
    if "app" in parts:
        multiprocessing.set_executable(forked.folder() / f"{kind}.python")
    elif "e2e" in parts or "pytest" in parts:
        sys.executable = str(forked.interpreter("pytest"))
    # A collection would touch every object, and so copy every page of this process.
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()

    code = exit_code_of(become(serve(listener)))
    threading._shutdown()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(code)


if __name__ == "__main__":
    main(*sys.argv[1:])

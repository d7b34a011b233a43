"""A person at a terminal: a clone, a token, and the installed command."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pexpect

from tests.standin import forked
from tests.standin.world import GIT_ENVIRONMENT, git

# scripts/check-install names a copy that was installed as a user would.
INSTALLED = os.environ.get("VIBER_GH_INSTALLED")
COMMAND = INSTALLED or shutil.which("viber-gh", path=Path(sys.executable).parent)
# Port 9 refuses at once, so a request that would leave loopback fails here.
NOWHERE = "http://127.0.0.1:9"


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def items(self):
        return {item["key"]: item for item in self.json["items"]}


def finish(terminal):
    output = terminal.read()
    terminal.close()
    return output


class Developer:
    forks = False
    """The tests turn this on. Benchmarks must pay for each start."""

    def __init__(self, github, folder, login="ada", **token_facts):
        self.world = github.world
        self.root = folder / "clone"
        self.root.mkdir(parents=True)
        self.command = COMMAND
        self.extras = set()
        """Those that a fork imports beforehand, besides the one that its subcommand needs."""
        # No gh on the path, so that nothing can find the real user's token.
        programs = folder / "bin"
        programs.mkdir()
        # The launcher that uvx writes needs the last two.
        for name in ("git", "realpath", "dirname") if INSTALLED else ("git",):
            (programs / name).symlink_to(shutil.which(name))
        self.programs = programs
        self.environment = GIT_ENVIRONMENT | {
            "PATH": str(programs),
            "HOME": str(folder),
            "GIT_CEILING_DIRECTORIES": str(folder),
            "GH_TOKEN": github.world.token(login, **token_facts),
            "GITHUB_API_URL": f"{github.url}/api/v3",
            "VIBER_GH_WRITE_INTERVAL": "0",
            "http_proxy": NOWHERE,
            "https_proxy": NOWHERE,
            "no_proxy": "127.0.0.1,localhost",
            # It holds no certificate. Loading the usual ones is a tenth of a short run.
            "SSL_CERT_DIR": str(programs),
            # A pytest that a command starts would otherwise stay to delete the folders of earlier test runs.
            "PYTEST_DEBUG_TEMPROOT": str(folder),
        }
        self.environment |= {
            name: os.environ[name]
            for name in ("LD_LIBRARY_PATH", "COVERAGE_PROCESS_CONFIG")
            if name in os.environ
        }

    def git(self, *arguments, **options):
        return git(self.root, *arguments, **options)

    def _git_without_http(self, *arguments):
        """Reach the stand-in's repositories by their paths, which starts half as many processes."""
        return self.git("-c", f"url.{self.world.folder}/.insteadOf={self.world.url}/", *arguments)

    def clone(self, repo, *options):
        # Only a server takes options such as --depth and --filter.
        git = self.git if options else self._git_without_http
        git("clone", "-q", "--template=", *options, f"{repo.url}.git", ".")
        return self

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def commit(self, message, files=None, **environment):
        for path, content in (files or {}).items():
            self.write(path, content)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "--cleanup=whitespace", "-m", message, **environment)
        return self.git("rev-parse", "HEAD")

    def push(self, *options):
        self._git_without_http("push", "-q", "-u", *options, "origin", "HEAD")
        for repo in self.world.repos.values():
            for pull in repo.pulls.values():
                pull.sync()

    def publish(self, repo, files):
        """Gives an empty repository its first commit."""
        self.clone(repo).git("symbolic-ref", "HEAD", "refs/heads/main")
        self.commit("Start", files)
        self.push()

    def env(self, changes=None):
        return {
            name: value for name, value in (self.environment | (changes or {})).items() if value is not None
        }

    def start(self, *arguments, env=None, cwd=None):
        return subprocess.Popen(
            [self.command, *map(str, arguments)],
            cwd=cwd or self.root,
            env=self.env(env),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def can_fork(self, env=None):
        return self.forks and forked.can_honour(self.env(env))

    def warm_kind(self, arguments):
        """Name the kind of warm process that has imported what these arguments need."""
        extras = self.extras | {"app", "e2e", "mcp"}.intersection(arguments[:1])
        return "+".join(["command", *sorted(extras)])

    def run(self, *arguments, code=0, stdin="", env=None, cwd=None):
        if self.can_fork(env):
            kind, command = self.warm_kind(arguments), [self.command, *arguments]
            ended = forked.run(kind, command, cwd or self.root, self.env(env), stdin, timeout=300)
            run = Run(ended.returncode, ended.stdout, ended.stderr)
        else:
            process = self.start(*arguments, env=env, cwd=cwd)
            out, err = process.communicate(stdin, timeout=300)
            run = Run(process.returncode, out, err)
        assert code is None or run.code == code, f"exit {run.code}\n{run.out}\n{run.err}"
        return run

    def in_terminal(self, *arguments, columns=120, **env):
        return pexpect.spawn(
            self.command,
            list(arguments),
            cwd=self.root,
            env=self.env({"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"} | env),
            encoding="utf-8",
            timeout=60,
            dimensions=(40, columns),
        )

    def feedback(self, *arguments, **options):
        return self.run("pr-feedback", *arguments, **options)

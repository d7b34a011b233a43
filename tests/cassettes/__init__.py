"""Recorded conversations, each beside a file that names the server that it came from."""

import json
import os
from pathlib import Path

import vcr
from click.testing import CliRunner

from viber_gh.cli.main import main


class Cassette:
    def __init__(self, name, journey):
        self._path = Path(__file__).with_name(f"{name}.yaml")
        self._facts = self._path.with_suffix(".json")
        self._journey = journey

    def _use(self, mode):
        return vcr.use_cassette(
            self._path,
            record_mode=mode,
            match_on=["method", "uri", "body"],
            filter_headers=["authorization", "user-agent"],
            decode_compressed_response=True,
        )

    def record(self, facts, token, server):
        self._path.unlink(missing_ok=True)
        with self._use("all"):
            self._journey(facts, token)
        self._facts.write_text(json.dumps({"recorded_from": server} | facts, indent=2) + "\n")

    def run_on_the_stand_in(self, facts, token):
        if os.environ.get("VIBER_GH_RECORD"):
            self.record(facts, token, "the stand-in in tests/standin, not GitHub")
        else:
            self._journey(facts, token)

    def replays_in_full(self):
        with self._use("none") as played:
            self._journey(json.loads(self._facts.read_bytes()), "token-for-a-replay")
        return played.all_played


def run_in_process(facts, token, *arguments):
    """vcrpy hears only its own process."""
    environment = {"GH_TOKEN": token, "GITHUB_API_URL": facts["api"]}
    environment |= dict.fromkeys(["GITHUB_GRAPHQL_URL", "GITHUB_SERVER_URL"])
    result = CliRunner().invoke(main, [*arguments, "--json", "--yes"], env=environment)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)

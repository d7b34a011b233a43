"""Reads what `cargo test` prints. Its JUnit and JSON formats need a nightly compiler."""

import posixpath
import re
from collections.abc import Iterator

from viber_gh.jobs.verify.results.model import DETAIL_LIMIT, Case, Status, headline
from viber_gh.jobs.verify.results.places import Places

_BINARY = re.compile(
    r"^ +(?:Running (?:unittests )?(?P<root>\S+) \(.*?(?P<crate>\w+)-[0-9a-f]+(?:\.exe)?\)|Doc-tests \S+)$",
    re.MULTILINE,
)
_RESULT = re.compile(r"^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)(?:, (.*))?$", re.MULTILINE)
_OUTPUT = re.compile(r"^---- (.+) stdout ----$|^failures:$", re.MULTILINE)
_DOC_TEST = re.compile(r"(\S+) - (.*?) ?\(line \d+\)(.*)")
_PANIC = re.compile(r"panicked at (\S+):(\d+):\d+:\n(.*?)(?:\n\n|\nnote: |\nstack backtrace|\Z)", re.DOTALL)
_ASSERTS = re.compile(r"assert\w*!|panic!|did not panic|panic did not contain")
_STATUSES = {"ok": Status.PASSED, "FAILED": Status.FAILED, "ignored": Status.SKIPPED}


def read(output: str, places: Places) -> list[Case]:
    headers = list(_BINARY.finditer(output))
    ends = [*(each.start() for each in headers[1:]), len(output)]
    cases: list[Case] = []
    for header, end in zip(headers, ends, strict=False):
        unit = _root_file(header["root"], header["crate"], places) if header["root"] else ""
        cases += _cases(output[header.end() : end], unit, places)
    return cases


def _root_file(spelled: str, crate: str, places: Places) -> str:
    """Find a crate's root. Cargo gives its path in the package, and a workspace has several packages."""
    fitting = [path for path in places.named(spelled) if f"/{path}".endswith(f"/{spelled}")]
    for path in fitting if len(fitting) > 1 else ():
        manifest = places.text(posixpath.join(path.removesuffix(spelled), "Cargo.toml")).replace("-", "_")
        if re.search(rf'^name\s*=\s*"{crate}"', manifest, re.MULTILINE):
            return path
    return places.file(spelled) or spelled


def _cases(text: str, unit: str, places: Places) -> Iterator[Case]:
    results, *rest = _OUTPUT.split(text)
    printed = dict(zip(rest[::2], rest[1::2], strict=True))
    for name, word, why in _RESULT.findall(results):
        said = printed.get(name, "").strip()
        panic = _PANIC.search(said)
        message = headline(panic[3] if panic else said or why)
        own_unit, own_name = unit, name
        if in_docs := _DOC_TEST.fullmatch(name):
            own_unit, own_name = places.file(in_docs[1]) or in_docs[1], f"{in_docs[2]} (doc test)".lstrip()
        line = _line_at(places, panic[1], int(panic[2])) if panic else ""
        is_assertion = message.startswith("assertion") or bool(_ASSERTS.search(f"{line}\n{said}"))
        yield Case(own_unit, own_name, _STATUSES[word], message, said[:DETAIL_LIMIT], is_assertion)
    if "\ntest result: " not in text and "\nrunning " in text:
        yield Case(unit, "", Status.FAILED, headline(text.strip().rpartition("\n")[2]), text[-DETAIL_LIMIT:])


def _line_at(places: Places, spelled: str, number: int) -> str:
    return "".join(places.text(places.file(spelled) or "").split("\n")[number - 1 : number])

"""Packs the installed package into a wheel. The same code gives the same wheel, however it was installed."""

import base64
import csv
import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path

import viber_gh
from viber_gh.errors import ViberError
from viber_gh.system import encoding

NAME = f"viber_gh-{viber_gh.__version__}-py3-none-any.whl"
PATTERN = "viber_gh-*.whl"
ACTION_PACKAGE = "viber_gh_action"
_TOP = Path(viber_gh.__file__).parents[1]
_INFO = f"viber_gh-{viber_gh.__version__}.dist-info"
_ACTION_FILES = ("action.yml", "scripts/action", "locks/*.txt")
_COPIED_FIELDS = ("Summary", "License-Expression", "Requires-Python", "Provides-Extra", "Requires-Dist")
_WHEEL = "Wheel-Version: 1.0\nGenerator: viber-gh\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_LEFTOVERS = (".pyc", ".orig", ".rej", "~")
_REINSTALL = "Install viber-gh again, or name its repository: viber-gh setup --uses OWNER/NAME@COMMIT"

Members = Mapping[str, bytes]
"""The content of each file in a wheel, by its path."""


def installed_members() -> Members:
    """Collect the files that a wheel of the running program holds."""
    members = {name: _with_unix_line_ends(file.read_bytes()) for name, file in sorted(_package_files())}
    if f"{ACTION_PACKAGE}/action.yml" not in members:
        raise ViberError("This installation of viber-gh lacks the Action's files.", _REINSTALL)
    members |= {f"{_INFO}/{name}": text.encode() for name, text in _metadata_files().items()}
    return members | {f"{_INFO}/RECORD": _record(members)}


def _package_files() -> Iterator[tuple[str, Path]]:
    # An editable installation runs from the checkout, whose folders have other names.
    is_checkout = not (_TOP / "viber_gh_templates").is_dir()
    for package, folder, patterns in (
        ("viber_gh", "viber_gh", ["**/*"]),
        ("viber_gh_templates", "templates", ["**/*"]),
        (ACTION_PACKAGE, ".", _ACTION_FILES),
    ):
        home = _TOP / (folder if is_checkout else package)
        for file in (each for pattern in patterns for each in home.glob(pattern)):
            if file.is_file() and _is_shipped(path := file.relative_to(home)):
                yield f"{package}/{path.as_posix()}", file


def _is_shipped(path: Path) -> bool:
    """Tell the package's files from those that Python, an editor or a person left beside them."""
    is_hidden = any(part.startswith(".") and part != ".claude-plugin" for part in path.parts)
    return not is_hidden and "__pycache__" not in path.parts and not path.name.endswith(_LEFTOVERS)


def _with_unix_line_ends(content: bytes) -> bytes:
    """Undo what git does to a text file on Windows. bash cannot run a script with CRLF."""
    return content if b"\0" in content else content.replace(b"\r\n", b"\n")


def _metadata_files() -> dict[str, str]:
    """Write the metadata anew, since an installation's own holds local paths and the builder's version."""
    try:
        installed = metadata.distribution("viber-gh")
    except metadata.PackageNotFoundError as missing:
        raise ViberError("viber-gh runs from a folder, and is not installed.", _REINSTALL) from missing
    fields = ["Metadata-Version: 2.4", "Name: viber-gh", f"Version: {viber_gh.__version__}"]
    for name in _COPIED_FIELDS:
        fields += (f"{name}: {value}" for value in installed.metadata.get_all(name) or ())
    scripts = [f"{each.name} = {each.value}" for each in installed.entry_points]
    return {
        "METADATA": "\n".join([*fields, "License-File: LICENSE", ""]),
        "WHEEL": _WHEEL,
        "entry_points.txt": "\n".join(["[console_scripts]", *scripts, ""]),
        "licenses/LICENSE": installed.read_text("licenses/LICENSE") or encoding.packaged(_TOP / "LICENSE"),
    }


def _record(members: Members) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content in members.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([f"{_INFO}/RECORD", "", ""])
    return text.getvalue().encode()


def pack(members: Members) -> bytes:
    """Zip the files, with no trace of the time or the system."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # A plain file on Unix.
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def members_of(file: Path) -> Members:
    """Unpack a wheel. One that is damaged has no members."""
    try:
        with zipfile.ZipFile(file) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return {}

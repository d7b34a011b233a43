"""Decides where the workflows find the Action: on GitHub, or in a copy that the repository keeps."""

import json
import os
import re
from importlib import metadata

from viber_gh.errors import BadInput
from viber_gh.formats.workflows.workflow import PACKED, Uses
from viber_gh.git.checkout import Remote
from viber_gh.github import host as hosts
from viber_gh.github.target import remote_address
from viber_gh.jobs.context import Context

_AS_INSTALLED = "as installed"
"""The comment after an address that nobody typed. Only such an address follows a later installation."""


def choose(ctx: Context, typed: str | None, present: Uses | None) -> Uses:
    """Take the address from the flag, else from the present workflow, else from the installation."""
    if typed is not None:
        wanted = Uses.typed(typed)
        wanted = PACKED if wanted.reference.rstrip("/") == PACKED.reference else wanted
        is_same = present and present.reference == wanted.reference and present.remark != _AS_INSTALLED
        return present if present and is_same else wanted
    installed = _installed_from(ctx)
    if not present:
        return installed or PACKED
    if not installed or _action_of(installed) != _action_of(present):
        return present
    if present.remark == _AS_INSTALLED:
        return installed
    if present.reference.lower() != installed.reference.lower():
        ctx.user.note(
            f"The workflows keep {present.reference}. "
            f"To run the commit that you installed: viber-gh setup --uses {installed.reference}"
        )
    return present


def _action_of(uses: Uses) -> str:
    return uses.reference.partition("@")[0].lower()


def _installed_from(ctx: Context) -> Uses | None:
    """Return the commit that was installed, if it came from the repository's own GitHub host."""
    try:
        # Installers record a direct URL in this file, as PEP 610 describes.
        origin = json.loads(metadata.distribution("viber-gh").read_text("direct_url.json") or "{}")
        source = origin["vcs_info"]
        if source["vcs"] != "git" or not re.fullmatch("[0-9a-f]{40}", source["commit_id"]):
            return None
        # Only the owner and the name are taken from the URL, which may hold a password.
        address = remote_address(Remote("", (origin["url"].removeprefix("git+"),), is_gh_default=False))
        home = ctx.optional_target()
        host = home.host if home else hosts.configured(os.environ)
        if not address or not host.serves(address.host or ""):
            return None
        action = f"{address.repo}/{origin.get('subdirectory', '')}".rstrip("/.")
        return Uses(Uses.typed(f"{action}@{source['commit_id']}").reference, _AS_INSTALLED)
    except (metadata.PackageNotFoundError, ValueError, KeyError, TypeError, AttributeError, BadInput):
        return None

"""The ways in which a request fails, named for what the caller may conclude."""

from datetime import datetime, timedelta

from viber_gh.errors import BadInput, ViberError

ALLOW_PULLS = (
    "Turn on “Allow GitHub Actions to create and approve pull requests” under Settings → Actions → General"
)
# Refusals that no permission of the token would lift, by the words of GitHub's message.
_OTHER_CAUSES = {
    "not permitted to create or approve pull requests": f"{ALLOW_PULLS}.",
    "saml enforcement": "Authorize the token for the organization's single sign-on.",
    "ip allow list": "Run this from an address that the organization allows.",
    "oauth app access restrictions": "Ask an owner of the organization to approve the token's OAuth app.",
    "interactions on this repository have been restricted": "Ask a maintainer to lift the interaction limit.",
    "suspended": "",
    "is locked": "",
    "was archived": "",
}


class Refused(ViberError):
    """GitHub understood and said no, so nothing was changed."""

    def __init__(
        self,
        reason: str,
        *,
        lacks_permission: bool = False,
        accepted_permissions: str = "",
        invalid_fields: frozenset[str] = frozenset(),
    ) -> None:
        remedy = "Check that the token has access to this repository." if lacks_permission else ""
        if words := next((each for each in _OTHER_CAUSES if each in reason.lower()), None):
            remedy, lacks_permission = _OTHER_CAUSES[words], False
        super().__init__(f"GitHub refused: {reason.rstrip('.')}.", remedy)
        self.lacks_permission = lacks_permission
        self.accepted_permissions = accepted_permissions
        self.invalid_fields = invalid_fields


class NotFound(Refused):
    """It does not exist, or the token may not see it: GitHub does not say which."""


class Gone(BadInput):
    """The repository has no such issue or pull request."""


class StaleRead(ViberError):
    """What the write was decided on has changed since."""


class RateLimited(ViberError):
    """GitHub asks us to wait for `wait` seconds."""

    def __init__(self, wait: float) -> None:
        until = datetime.now().astimezone() + timedelta(seconds=wait + 59)
        super().__init__("GitHub's rate limit was reached.", f"Run this again after {until:%H:%M %Z}.")
        self.wait = wait


class ServerFault(ViberError):
    """GitHub or the connection failed. A write that ends this way may have been applied."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "Try again in a minute; a rerun repeats nothing.")


class TimedOut(ViberError):
    """No answer came in time. A write that ends this way may still be on its way."""

    def __init__(self, host: str, seconds: float) -> None:
        super().__init__(
            f"{host} did not answer within {seconds:g} s.",
            "Check your connection and try again, or allow more seconds with VIBER_GH_TIMEOUT.",
        )


class Unreachable(ViberError):
    """No connection was made, so nothing was sent."""

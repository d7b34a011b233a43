"""Failures that a user can act on. Each has a cause, a remedy and an exit code."""


class ViberError(Exception):
    exit_code = 1

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy


class BadInput(ViberError):
    exit_code = 2


class NotAuthenticated(ViberError):
    exit_code = 4

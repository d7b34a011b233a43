"""The reasons why a step cannot be turned into statements."""


class Unresolved(Exception):
    """No rule could turn the words into statements. Of several failures, the highest rank is reported."""

    rank = 0

    def __init__(
        self, reason: str = "These words fit no built-in rule.", nearest: tuple[str, ...] = ()
    ) -> None:
        super().__init__(reason)
        self.reason, self.nearest = reason, nearest


class NoMatch(Unresolved):
    """The words were understood, but what they name is not there. It may still appear."""

    rank = 1


class Ambiguous(Unresolved):
    """The user must reword the step or supply something. No other reading is tried, as that would guess."""

    rank = 2

"""The typed statements of a test. The same ones are run against the app and written out as code."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

_SPECIAL = re.compile(r"[\\.*+?^${}()|\[\]]")
_QUOTES = {**dict.fromkeys('"“”', '["“”]'), **dict.fromkeys("'‘’", "['‘’]")}


@dataclass(frozen=True)
class Pattern:
    """A regular expression that means the same in Python and in JavaScript."""

    source: str
    ignore_case: bool = False

    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.source, re.IGNORECASE if self.ignore_case else 0)


@dataclass(frozen=True)
class Secret:
    """An environment variable, whose value is never written anywhere."""

    variable: str
    prefix: str = ""


@dataclass(frozen=True)
class File:
    """A file of the repository, for an upload."""

    path: str
    """From the repository's root."""


@dataclass(frozen=True)
class Script:
    """JavaScript of our own, never made from a step's words."""

    source: str


@dataclass(frozen=True)
class Variable:
    """A text that the test has read from the page."""

    name: str
    value: str
    """What it was in the walk."""


@dataclass(frozen=True)
class Call:
    """One call or property in a chain."""

    name: str
    """Playwright's name in Python, `[]` for an index, or `shown` for that function in checks/."""
    arguments: tuple[object, ...] = ()
    options: tuple[tuple[str, object], ...] = ()
    alias: str = field(default="", compare=False)
    """A name for the chain up to here."""


PROPERTIES = {"first", "last", "content_frame", "keyboard", "request", "context", "status", "headers"}


@dataclass(frozen=True)
class Chain:
    """A series of calls on the page or on another thing that a test has, such as a locator."""

    root: Literal["page", "response", "dialogs", "app", "operations", "download"] = "page"
    calls: tuple[Call, ...] = ()

    def then(self, method: str, /, *arguments: object, **options: object) -> "Chain":
        return replace(self, calls=(*self.calls, Call(method, arguments, tuple(options.items()))))

    def called(self, alias: str) -> "Chain":
        """Give the chain a name, so that the test keeps it in a variable."""
        return replace(self, calls=(*self.calls[:-1], replace(self.calls[-1], alias=alias)))


PAGE, RESPONSE, DIALOGS = Chain("page"), Chain("response"), Chain("dialogs")
APP = Chain("app")
"""The `App` in checks/, which every test has."""
OPERATIONS = Chain("operations")
"""The module of that name in checks/."""
DOWNLOAD = Chain("download")
"""The name and the text of the file that was downloaded last."""
OPEN_THE_APP = PAGE.then("goto", "")
TWO_FRAMES = Script("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


@dataclass(frozen=True)
class DialogAnswer:
    """How to answer one of the browser's own dialogs."""

    accepts: bool
    text: str | None = None


@dataclass(frozen=True)
class Do:
    """An action."""

    chain: Chain
    dialog: DialogAnswer | None = None
    """For the browser's dialog that this opens."""
    awaits: Literal["change", "data", None] = None
    """The request that it sends in the background, if the next statement must not overtake that."""
    assigns: str = ""
    """The variable that gets its result. With `page`, the test goes on in another tab."""

    @property
    def is_request(self) -> bool:
        return self.chain.calls[0].name == "request"

    @property
    def is_a_users(self) -> bool:
        """Whether a person would do this too, and it does not only keep the test in step with the app."""
        is_waiting = self.chain.calls[-1].name.startswith("wait_for")
        return self.chain.root != "app" and not is_waiting and self.chain != OPEN_THE_APP


@dataclass(frozen=True)
class Expect:
    """A web-first assertion, which waits."""

    subject: Chain
    matcher: str
    arguments: tuple[object, ...] = ()
    negated: bool = False
    seconds: float | None = None

    @property
    def options(self) -> dict[str, object]:
        return {"timeout": round(self.seconds * 1000)} if self.seconds else {}


@dataclass(frozen=True)
class Compare:
    """An assertion on a value that is already there, such as a response."""

    subject: Chain
    relation: Literal["equals", "contains", "has_key", "has_length", "holds"]
    """With `holds`, the subject is a call that waits, and raises if it finds no such thing."""
    value: object = None
    negated: bool = False


@dataclass(frozen=True)
class Helper:
    """A Python function of the project's, which is given the page."""

    module: str
    function: str
    options: tuple[tuple[str, object], ...]


@dataclass(frozen=True)
class Unfinished:
    """Stands for a step that an earlier failure kept out of reach, so that the test cannot pass."""


@dataclass(frozen=True)
class Fail:
    """Stands for a step that the app was found not to do."""

    reason: str


@dataclass(frozen=True)
class Remark:
    """Heads the checks of a result that are made in the middle of another step, or the rest of that step."""

    text: str
    goes_on: bool = False
    is_elsewhere: bool = False
    """It stands alone at the result's own place, which then has no lines."""


@dataclass(frozen=True)
class Elapse:
    """Runs the page's timers forward, which takes no time."""

    seconds: float


Check = Expect | Compare
Statement = Do | Check | Helper | Elapse | Unfinished | Fail | Remark


def expect(subject: Chain, matcher: str, *arguments: object, negated: bool = False) -> Expect:
    return Expect(subject, matcher, arguments, negated)


def as_seen(check: Check) -> Check:
    """Turn a check of what Playwright calls visible or hidden into one of what a person can see."""
    if not isinstance(check, Expect) or not check.subject.calls:
        return check
    subject, last = check.subject, check.subject.calls[-1]
    is_filtered = last == Call("filter", (), (("visible", True),))
    is_none = check.matcher == "to_have_count" and check.arguments == (0,) and not check.negated
    if check.matcher in ("to_be_visible", "to_be_hidden"):
        is_wanted = (check.matcher == "to_be_visible") != check.negated
    elif is_none and (is_filtered or last.name == "shown"):
        is_wanted = False
    else:
        return check
    if is_filtered:
        subject = replace(subject, calls=subject.calls[:-1])
    if last.name != "shown" or last.alias:
        subject = subject.then("shown")
    return Expect(subject, "to_be_visible" if is_wanted else "to_be_hidden", seconds=check.seconds)


def sight_check(check: Check) -> Chain | None:
    """Return the call of `App.expect_shown` or `App.expect_absent` that makes a check, if one does."""
    if not isinstance(check, Expect) or check.matcher not in ("to_be_visible", "to_be_hidden"):
        return None
    *calls, last = check.subject.calls
    options = dict(last.options) | check.options
    method = "expect_shown" if check.matcher == "to_be_visible" else "expect_absent"
    return APP.then(method, Chain(check.subject.root, tuple(calls)), *last.arguments, **options)


def text_of(check: Check) -> str:
    """Return the text that a check looks for on the page, if it looks for one."""
    calls = check.subject.calls
    return str(calls[-1].arguments[0]) if calls and calls[-1].name == "shown" and calls[-1].arguments else ""


def is_absence(check: Check) -> bool:
    """Tell whether a check would hold on an empty page."""
    if isinstance(check, Compare):
        return check.subject.root == "page"
    return check.negated or check.matcher == "to_be_hidden" or check.arguments[-1:] in ((0,), ("",))


def escaped(text: str) -> str:
    """Escape a text for a regular expression."""
    text = _SPECIAL.sub(r"\\\g<0>", text)
    return "".join(
        each if each.isprintable() or ord(each) > 0xFFFF else f"\\u{ord(each):04x}" for each in text
    )


def loosely(text: str) -> str:
    """Match a text whatever its spacing, and with straight or curly quotes."""
    return r"\s+".join("".join(_QUOTES.get(each, escaped(each)) for each in word) for word in text.split())


def bounded(text: str, *, ignore_case: bool = False) -> Pattern:
    """Match whole words and numbers: `1 item` is not in `11 items`, nor `Active` in `Inactive`."""
    text = text.strip()
    first, last = text[:1], text[-1:]
    start = end = ""
    if first.isdigit():
        start = r"(?<![\d-])(?<!\d[.,])"
    # The texts of neighbouring elements are joined without a space, so a capital may follow any letter.
    elif first.isascii() and first.isalpha() and (first.islower() or ignore_case):
        start = "(?<![a-zA-Z])"
    if last.isdigit():
        end = r"(?![.,]?\d|[ \u00a0\u202f]\d{3}\b)"
    elif last.isascii() and last.isalpha():
        end = "(?![a-z])"
    return Pattern(start + loosely(text) + end, ignore_case)

"""A binding that is being made, and the question that a resolver is asked about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from viber_gh.jobs.e2e.bindings import notation
from viber_gh.jobs.e2e.bindings.binding import Binding
from viber_gh.jobs.e2e.bindings.operations import Operation
from viber_gh.jobs.e2e.bindings.question import Question
from viber_gh.jobs.e2e.evidence import Redactor
from viber_gh.jobs.e2e.program import Do
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.walk.binder.outline import Outline
from viber_gh.text import escape

_KINDS = {"action": "", "expectation": "Expect: ", "given": "Given: "}


@dataclass
class Draft:
    """A binding that is being made."""

    index: int
    start: Binding
    """What it inherits: its moment, and whether the rules did a first part."""
    hint: str = ""
    is_ambiguous: bool = False
    refusal: str = ""
    """Why the last answer was not accepted."""
    done: list[Operation] = field(default_factory=list)
    broken: Sequence[Operation] = ()
    """In a repair, the saved operations from the one that no longer works."""


def question_about(
    state: ScenarioState,
    draft: Draft,
    outline: Outline,
    offers: Sequence[Binding],
    moments: Sequence[str],
    remarks: Sequence[str],
) -> Question:
    step, address = state.scenario.steps[draft.index], urlsplit(state.page.url)
    path = address._replace(scheme="", netloc="").geturl()
    done = [] if step.kind == "expectation" else [each for each in state.statements if isinstance(each, Do)]
    hint = draft.hint
    if draft.broken:
        hint += f" It went on: {'; '.join(map(notation.written, draft.broken))}"

    def shown(lines: Sequence[str]) -> list[str]:
        return [escape.printable(each) for each in lines]

    return Question(
        scenario=state.scenario.name,
        source=state.scenario.source,
        line=step.line,
        story=shown([_KINDS[each.kind] + each.text for each in state.scenario.steps]),
        number=draft.index + 1,
        sentence=escape.printable(step.text),
        kind=step.kind,
        data=escape.printable(step.attachment or (state.scenario.data if step.kind != "expectation" else "")),
        url=escape.one_line(Redactor(state.browser.secrets)(path))[:300],
        page=shown(outline.lines()),
        gone=shown(outline.gone()),
        done=shown([notation.brief(each.chain) for each in done if each.is_a_users]),
        offers=shown(["; ".join(map(notation.written, each.operations)) for each in offers]),
        moments=shown(moments),
        hint=escape.printable(hint),
        is_ambiguous=draft.is_ambiguous,
        refusal=escape.printable(draft.refusal),
        remarks=shown(remarks),
    )

"""The keys of `.github/viber-gh.yml`, which are all optional. docs/config.schema.json is made from this."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_core import PydanticCustomError


def _split_commas(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


Names = Annotated[
    tuple[str, ...], BeforeValidator(_split_commas, json_schema_input_type=tuple[str, ...] | str)
]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class FeedbackConfig(_Section):
    """The settings of `pr-feedback`."""

    ignore: Names = Field((), description="Logins whose feedback is never listed.")
    verify: str = Field("", description="The command that a task's Verification line names.")
    defer_labels: Names = Field((), alias="defer-labels", description="Labels for issues made by --defer.")
    reply_on_push: bool = Field(
        True, alias="reply-on-push", description="Whether the Action posts replies for `Addresses:` commits."
    )
    status: bool = Field(False, description="Whether the Action sets a commit status.")


class CiConfig(_Section):
    """The settings of `ci`."""

    commands: dict[str, str] = Field(
        {}, description="The command that reproduces a check, by the check's name. A name may have `*`."
    )
    comment: bool = Field(
        True, description="Whether the Action and the App put failed checks in their comment."
    )


class TriageConfig(_Section):
    """The settings of `triage`."""

    on_open: bool = Field(False, alias="on-open", description="Whether the Action triages each new issue.")
    labels: Names = Field(
        (), description="The labels that triage may add, or `all` for any that passes its test."
    )


_ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
LeastRole = Annotated[Literal["read", "triage", "write", "maintain", "admin", "off"], _ANY_CASE]


class CommandsConfig(_Section):
    """The least role for each slash command."""

    triage: LeastRole = "triage"
    feedback: LeastRole = "triage"
    ci: LeastRole = "triage"
    reply: LeastRole = "write"
    defer: LeastRole = "write"
    dismiss: LeastRole = "write"
    e2e: LeastRole = "write"
    archive: LeastRole = "write"
    help: LeastRole = "read"
    for_authors: bool = Field(
        True,
        alias="for-authors",
        description="Whether an author needs no role for `triage`, `feedback`, `ci`, `reply` and `dismiss`.",
    )


class IssuesConfig(_Section):
    """The settings of `issue-create`."""

    title: str = Field("", description="The pattern of a new issue's title.")


class PullsConfig(_Section):
    """The settings of `pr-create`."""

    title: str = Field("", description="The pattern of a new pull request's title.")
    draft: bool = Field(False, description="Whether new pull requests are drafts.")
    labels: Names = Field((), description="Labels for each new pull request.")
    reviewers: Names = Field((), description="Logins or ORG/TEAM names to ask for a review.")


class WorkConfig(_Section):
    """One kind of branch, such as a feature or a hotfix."""

    name: str = Field(description="The pattern of such a branch's name.")
    base: str = Field("", description="The branch that it starts from.")
    target: str = Field("", description="The branch that its pull request goes into, if not its base.")


class BranchingConfig(_Section):
    """How branches are named, and where they start and end."""

    mode: Annotated[Literal["off", "allowed", "required"], _ANY_CASE] | None = Field(
        None, description="With `required`, `spec new` makes a branch."
    )
    work: dict[str, WorkConfig] = Field({}, description="The kinds of branch, by a name of your choice.")


def _in_the_repository(folder: str) -> str:
    parts = [part for part in folder.replace("\\", "/").split("/") if part not in ("", ".")]
    if (
        not parts
        or folder.startswith("/")
        or ":" in folder
        or {"..", ".git"} & {each.lower() for each in parts}
    ):
        raise PydanticCustomError("folder", "It is not a folder in the repository.")
    return "/".join(parts)


FolderName = Annotated[str, AfterValidator(_in_the_repository)]


class SpecsConfig(_Section):
    """Where runs are kept, and when they are archived."""

    runs: FolderName | None = Field(None, description="The folder of open runs.")
    archive: FolderName | None = Field(None, description="The folder of archived runs.")
    on_merge: Annotated[Literal["pull-request", "commit", "off"], _ANY_CASE] = Field(
        "pull-request",
        alias="on-merge",
        description="How the Action archives a run whose pull request merges.",
    )
    require_archived: bool = Field(
        False,
        alias="require-archived",
        description="Whether a finished run that is not archived fails the check.",
    )


class AgentModelsConfig(_Section):
    """The coding agent's model for each role."""

    fast: str = ""
    default: str = ""
    smart: str = ""


class PlansConfig(_Section):
    """The settings of the `plan` commands."""

    agent: str = Field(
        "", description="claude, codex, copilot, opencode, or a command that reads its prompt from stdin."
    )
    reviewer: str = Field("", description="The same, for `plan run --review`, if it is not the agent.")
    models: AgentModelsConfig = Field(
        default_factory=AgentModelsConfig.model_construct,
        description="The agent's name for each role's model.",
    )
    tries: int = Field(3, gt=0, description="How often a task is tried before it is set aside.")
    test: str = Field("", description="The command that runs the project's tests.")
    agent_timeout: int = Field(1800, alias="agent-timeout", gt=0, description="Seconds for one try.")
    verify_timeout: int = Field(600, alias="verify-timeout", gt=0, description="Seconds for one check.")


class E2eConfig(_Section):
    """How to reach the app under test, and where its scenarios and tests are."""

    base_url: str = Field("", alias="base-url", description="Where the app is.")
    aliases: Names = Field((), description="Other addresses by which scenarios mean the app.")
    launch: str = Field("", description="The command that starts the app.")
    health: str = Field("", description="A path that answers once the app is ready.")
    start_timeout: int = Field(120, alias="start-timeout", gt=0, description="Seconds to wait for that.")
    reset: str = Field("", description="A command that puts the app's data back, before each pass.")
    throwaway_passwords: Names = Field(
        (), alias="throwaway-passwords", description="Variables that get a random value if they are unset."
    )
    scenarios: str = Field("e2e", description="The folder of the project's scenarios.")
    phrases: str = Field("e2e/phrases.yml", description="The file of the project's phrases.")
    tests: str = Field("e2e/tests", description="The folder of the generated tests.")
    lang: Literal["python", "ts"] | None = Field(None, description="The tests' language.")
    workers: int = Field(0, ge=0, description="How many tests run at once. 0 is up to one for each core.")


class ModelConfig(_Section):
    """A language model, and where it is served."""

    model: str = Field(description="The model's name.")
    provider: str = Field("openai", description="A provider's name in pydantic-ai.")
    base_url: str = Field("", alias="base-url", description="The address of an OpenAI-compatible server.")


class ModelsConfig(_Section):
    """The language model for each role. No job needs one."""

    default: ModelConfig | None = None
    fast: ModelConfig | None = None
    smart: ModelConfig | None = None

    @property
    def any(self) -> ModelConfig | None:
        return self.default or self.smart or self.fast


class Config(_Section):
    """The settings in `.github/viber-gh.yml`."""

    model_config = ConfigDict(title="viber-gh configuration")

    version: Annotated[Literal[1], BeforeValidator(lambda value: 1 if value == "1" else value)] = 1
    feedback: FeedbackConfig = Field(default_factory=FeedbackConfig.model_construct)
    ci: CiConfig = Field(default_factory=CiConfig.model_construct)
    triage: TriageConfig = Field(default_factory=TriageConfig.model_construct)
    issues: IssuesConfig = Field(default_factory=IssuesConfig.model_construct)
    pulls: PullsConfig = Field(default_factory=PullsConfig.model_construct)
    branching: BranchingConfig = Field(default_factory=BranchingConfig.model_construct)
    plans: PlansConfig = Field(default_factory=PlansConfig.model_construct)
    specs: SpecsConfig = Field(default_factory=SpecsConfig.model_construct)
    e2e: E2eConfig = Field(default_factory=E2eConfig.model_construct)
    commands: CommandsConfig = Field(default_factory=CommandsConfig.model_construct)
    models: ModelsConfig = Field(default_factory=ModelsConfig.model_construct)

    @property
    def test_command(self) -> str:
        """The command that runs the project's tests, if one is configured."""
        return self.plans.test or self.feedback.verify

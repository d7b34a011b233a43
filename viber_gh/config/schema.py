"""`.github/viber-gh.yml`, in which every key is optional."""

import difflib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, get_args, get_origin

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import PydanticCustomError

from viber_gh.errors import BadInput
from viber_gh.system import files
from viber_gh.text import yamltree

_DEEPEST_KEY = 10
_EXPECTED = {
    "model_type": "keys and values",
    "dict_type": "keys and values",
    "int_parsing": "a whole number",
    "greater_than": "a number above 0",
    "greater_than_equal": "a number from 0",
    "folder": "a folder inside the repository, such as docs/specs",
    "tuple_type": "a list",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
}


def _split_commas(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


Names = Annotated[
    tuple[str, ...], BeforeValidator(_split_commas, json_schema_input_type=tuple[str, ...] | str)
]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class FeedbackConfig(_Section):
    ignore: Names = Field((), description="Logins whose feedback is never listed.")
    verify: str = Field("", description="The command that a task's Verification line names.")
    defer_labels: Names = Field((), alias="defer-labels", description="Labels for issues made by --defer.")
    reply_on_push: bool = Field(
        True, alias="reply-on-push", description="Whether the Action posts replies for `Addresses:` commits."
    )
    status: bool = Field(False, description="Whether the Action sets a commit status.")


class TriageConfig(_Section):
    on_open: bool = Field(False, alias="on-open", description="Whether the Action triages each new issue.")
    labels: Names = Field((), description="The labels that triage may add.")


_ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
LeastRole = Annotated[Literal["read", "triage", "write", "maintain", "admin", "off"], _ANY_CASE]


class CommandsConfig(_Section):
    """The least role for each slash command."""

    triage: LeastRole = "triage"
    feedback: LeastRole = "triage"
    reply: LeastRole = "write"
    defer: LeastRole = "write"
    dismiss: LeastRole = "write"
    e2e: LeastRole = "write"
    archive: LeastRole = "write"
    help: LeastRole = "read"
    for_authors: bool = Field(
        True, alias="for-authors", description="Whether an author needs no role for `triage` and `feedback`."
    )


class IssuesConfig(_Section):
    title: str = Field("", description="The pattern of a new issue's title.")


class PullsConfig(_Section):
    title: str = Field("", description="The pattern of a new pull request's title.")
    draft: bool = Field(False, description="Whether new pull requests are drafts.")
    labels: Names = Field((), description="Labels for each new pull request.")
    reviewers: Names = Field((), description="Logins or ORG/TEAM names to ask for a review.")


class WorkConfig(_Section):
    name: str = Field(description="The pattern of such a branch's name.")
    base: str = Field("", description="The branch that it starts from.")
    target: str = Field("", description="The branch that its pull request goes into, if not its base.")


class BranchingConfig(_Section):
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
    fast: str = ""
    default: str = ""
    smart: str = ""


class PlansConfig(_Section):
    agent: str = Field(
        "", description="claude, codex, opencode, or a command that reads its prompt from stdin."
    )
    models: AgentModelsConfig = Field(
        default_factory=AgentModelsConfig.model_construct,
        description="The agent's name for each role's model.",
    )
    tries: int = Field(3, gt=0, description="How often a task is tried before it is set aside.")
    test: str = Field("", description="The project's tests, with which a run ends.")
    agent_timeout: int = Field(1800, alias="agent-timeout", gt=0, description="Seconds for one try.")
    verify_timeout: int = Field(600, alias="verify-timeout", gt=0, description="Seconds for one check.")


class E2eConfig(_Section):
    base_url: str = Field("", alias="base-url", description="Where the app is.")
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
    model: str = Field(description="The model's name.")
    provider: str = Field("openai", description="A provider's name in pydantic-ai.")
    base_url: str = Field("", alias="base-url", description="The address of an OpenAI-compatible server.")


class ModelsConfig(_Section):
    default: ModelConfig | None = None
    fast: ModelConfig | None = None
    smart: ModelConfig | None = None

    @property
    def any(self) -> ModelConfig | None:
        return self.default or self.smart or self.fast


class Config(_Section):
    model_config = ConfigDict(title="viber-gh configuration")

    version: Annotated[Literal[1], BeforeValidator(lambda value: 1 if value == "1" else value)] = 1
    feedback: FeedbackConfig = Field(default_factory=FeedbackConfig.model_construct)
    triage: TriageConfig = Field(default_factory=TriageConfig.model_construct)
    issues: IssuesConfig = Field(default_factory=IssuesConfig.model_construct)
    pulls: PullsConfig = Field(default_factory=PullsConfig.model_construct)
    branching: BranchingConfig = Field(default_factory=BranchingConfig.model_construct)
    plans: PlansConfig = Field(default_factory=PlansConfig.model_construct)
    specs: SpecsConfig = Field(default_factory=SpecsConfig.model_construct)
    e2e: E2eConfig = Field(default_factory=E2eConfig.model_construct)
    commands: CommandsConfig = Field(default_factory=CommandsConfig.model_construct)
    models: ModelsConfig = Field(default_factory=ModelsConfig.model_construct)


def load(root: Path) -> Config:
    for name in files.CONFIG_PATHS:
        text = files.read_text(files.inside(root, root / name), limit=files.CONFIG_LIMIT)
        if text is not None:
            return parse(text, name.as_posix())
    return Config.model_construct()


def parse(text: str, name: str) -> Config:
    document = yamltree.load(text.replace("\xa0", " "), name)  # As pasted from a web page.
    lines: dict[tuple[str, ...], int] = {}
    try:
        return Config.model_validate((_plain(document, (), lines, name) if document else None) or {})
    except ValidationError as error:
        first = error.errors()[0]
        keys = tuple(part for part in first["loc"] if isinstance(part, str))
        where = f"{name}:{lines.get(keys, 1)}"
        if first["type"] == "extra_forbidden":
            raise BadInput(f"{where}: unknown key `{'.'.join(keys)}`.", _suggestion(keys)) from error
        if first["type"] == "missing":
            raise BadInput(
                f"{name}:{lines.get(keys[:-1], 1)}: `{'.'.join(keys)}` is missing.", "Add it."
            ) from error
        if keys == ("version",):
            raise BadInput(f"{where}: this release reads `version: 1`.", "Set it, or upgrade.") from error
        expected = _EXPECTED.get(first["type"]) or first.get("ctx", {}).get("expected", "text")
        raise BadInput(
            f"{where}: `{'.'.join(keys) or 'the file'}` must hold {expected}.", "See docs/configuration.md."
        ) from error


def _plain(
    node: yamltree.Node, keys: tuple[str, ...], lines: dict[tuple[str, ...], int], name: str
) -> object:
    """The node as plain data, with each key's line noted in `lines`."""
    if isinstance(node, yamltree.Scalar):
        return None if node.is_null else node.text
    if len(keys) > _DEEPEST_KEY:
        return {}
    if isinstance(node, yamltree.Items):
        return [value for item in node.nodes if (value := _plain(item, (*keys, ""), {}, name)) is not None]
    mapping = {}
    for key_node, value_node in node.pairs:
        key = key_node.text.lower().replace("_", "-")
        if (*keys, key) in lines:
            raise BadInput(f"{name}:{key_node.line}: `{key}` is given twice.", "Keep one.")
        lines[*keys, key] = key_node.line
        if (value := _plain(value_node, (*keys, key), lines, name)) is not None:
            mapping[key] = value
    return mapping


def _key_paths(model: type[BaseModel], prefix: str = "") -> list[str]:
    paths = []
    for name, field in model.model_fields.items():
        paths.append(prefix + (field.alias or name))
        inner = f"{paths[-1]}.NAME." if get_origin(field.annotation) is dict else f"{paths[-1]}."
        for section in get_args(field.annotation) or [field.annotation]:
            if isinstance(section, type) and issubclass(section, BaseModel):
                paths += _key_paths(section, inner)
    return paths


def _suggestion(keys: Sequence[str]) -> str:
    # Several sections have `labels`, and the one that is being typed in should win.
    paths = sorted(_key_paths(Config), key=lambda path: not path.startswith(f"{keys[0]}."))
    by_last_part = {path.rpartition(".")[2]: path for path in reversed(paths)}
    if near := difflib.get_close_matches(keys[-1], by_last_part, n=1):
        return f"Did you mean `{by_last_part[near[0]]}`?"
    return "docs/configuration.md lists the keys."

"""`.github/viber-gh.yml`, in which every key is optional."""

import difflib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from viber_gh import files
from viber_gh.errors import BadInput

if TYPE_CHECKING:
    import yaml

_SIZE_LIMIT = 100_000
_DEPTH_LIMIT = 20
_EXPECTED = {
    "model_type": "keys and values",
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


LeastRole = Annotated[
    Literal["read", "triage", "write", "maintain", "admin", "off"],
    BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value),
]


class CommandsConfig(_Section):
    """The least role for each slash command."""

    triage: LeastRole = "triage"
    feedback: LeastRole = "triage"
    reply: LeastRole = "write"
    defer: LeastRole = "write"
    help: LeastRole = "read"
    for_authors: bool = Field(
        True, alias="for-authors", description="Whether an author needs no role for `triage` and `feedback`."
    )


class ModelConfig(_Section):
    model: str = Field(description="The model's name.")
    provider: str = Field("openai", description="A provider's name in pydantic-ai.")
    base_url: str = Field("", alias="base-url", description="The address of an OpenAI-compatible server.")


class ModelsConfig(_Section):
    default: ModelConfig | None = None
    fast: ModelConfig | None = None
    smart: ModelConfig | None = None


class Config(_Section):
    model_config = ConfigDict(title="viber-gh configuration")

    version: Annotated[Literal[1], BeforeValidator(lambda value: 1 if value == "1" else value)] = 1
    feedback: FeedbackConfig = Field(default_factory=FeedbackConfig.model_construct)
    triage: TriageConfig = Field(default_factory=TriageConfig.model_construct)
    commands: CommandsConfig = Field(default_factory=CommandsConfig.model_construct)
    models: ModelsConfig = Field(default_factory=ModelsConfig.model_construct)


def load(root: Path) -> Config:
    for name in files.CONFIG_PATHS:
        text = files.read_text(files.inside(root, root / name), limit=_SIZE_LIMIT)
        if text is not None:
            return parse(text, name.as_posix())
    return Config.model_construct()


def parse(text: str, name: str) -> Config:
    import yaml

    text = text.replace("\xa0", " ")  # As pasted from a web page.
    lines: dict[tuple[str, ...], int] = {}
    try:
        _refuse_aliases_and_depth(text, name)
        # BaseLoader keeps each scalar as it was typed: `no` and `3.10` stay text.
        document = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(
            f"{name}:{line}: {error.problem}.", "Mend the YAML there; it is indented with spaces, not tabs."
        ) from error
    except yaml.YAMLError as error:
        raise BadInput(f"{name} holds a character that YAML does not allow.", "Remove it.") from error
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


def _refuse_aliases_and_depth(text: str, name: str) -> None:
    import yaml

    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        where = f"{name}:{event.start_mark.line + 1 if event.start_mark else 1}"
        if isinstance(event, yaml.AliasEvent):
            raise BadInput(f"{where}: YAML aliases are not supported.", "Write the value out.")
        if depth > _DEPTH_LIMIT:
            raise BadInput(f"{where}: nested more than {_DEPTH_LIMIT} deep.", "See docs/configuration.md.")


def _plain(node: "yaml.Node", keys: tuple[str, ...], lines: dict[tuple[str, ...], int], name: str) -> object:
    """The node as plain data, with each key's line noted in `lines`."""
    import yaml

    if isinstance(node, yaml.SequenceNode):
        return [value for item in node.value if (value := _plain(item, keys, {}, name)) is not None]
    if isinstance(node, yaml.ScalarNode):
        return None if not node.style and node.value in ("", "~", "null") else node.value
    mapping = {}
    for key_node, value_node in node.value:
        key = str(key_node.value).lower().replace("_", "-")
        line = key_node.start_mark.line + 1
        if (*keys, key) in lines:
            raise BadInput(f"{name}:{line}: `{key}` is given twice.", "Keep one.")
        lines[*keys, key] = line
        if (value := _plain(value_node, (*keys, key), lines, name)) is not None:
            mapping[key] = value
    return mapping


def _key_paths(model: type[BaseModel], prefix: str = "") -> list[str]:
    paths = []
    for name, field in model.model_fields.items():
        paths.append(prefix + (field.alias or name))
        for section in get_args(field.annotation) or [field.annotation]:
            if isinstance(section, type) and issubclass(section, BaseModel):
                paths += _key_paths(section, f"{paths[-1]}.")
    return paths


def _suggestion(keys: Sequence[str]) -> str:
    by_last_part = {path.rpartition(".")[2]: path for path in reversed(_key_paths(Config))}
    if near := difflib.get_close_matches(keys[-1], by_last_part, n=1):
        return f"Did you mean `{by_last_part[near[0]]}`?"
    return f"The keys are: {', '.join(by_last_part.values())}."

"""Slash commands: who may give them, the reaction that acknowledges them, and the one answer to a comment."""

import difflib
import hashlib
from collections.abc import Callable, Sequence
from functools import cache, partial

from viber_gh.config.schema import CommandsConfig
from viber_gh.errors import BadInput, ViberError
from viber_gh.events.retries import until_current
from viber_gh.events.table import CARRY_COMMANDS, COMMANDS
from viber_gh.formats.workflows import choice
from viber_gh.github.failures import Gone, Refused
from viber_gh.github.model import Author
from viber_gh.github.payload import CommentLocation, Event, EventComment
from viber_gh.github.reads.access import Role, role_of
from viber_gh.github.writer import WriteStatus
from viber_gh.github.writes.acknowledgements import React, Reaction, ReactToReview
from viber_gh.github.writes.base import Write
from viber_gh.github.writes.comments import PostComment
from viber_gh.github.writes.replies import NoteInThread
from viber_gh.github.writes.sticky import EditedByHand
from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.triggers import CommandError
from viber_gh.templating.render import render_comment
from viber_gh.text import escape, markdown, slash
from viber_gh.text.slash import SlashCommand

_LIMIT = 50
_SHOWN_NAME = 40


class NotAllowed(CommandError):
    """The commenter may not give this command."""


def given_in(event: Event) -> list[SlashCommand]:
    """Return the commands that the event's comment gives. After an edit, only the added ones count."""
    return added_by(event.sender, event.said) if event.said and event.full_name in CARRY_COMMANDS else []


def added_by(sender: Author, said: EventComment) -> list[SlashCommand]:
    """Return the commands that someone gave by writing or editing a comment."""
    # With a personal token, only the marker shows that a comment is our own.
    if sender.is_bot or said.author.is_bot or said.body.startswith("<!-- viber"):
        return []
    earlier = set(map(_identity, slash.commands(said.body_before)))
    added = {_identity(each): each for each in slash.commands(said.body) if _identity(each) not in earlier}
    return list(added.values())


def _identity(command: SlashCommand) -> tuple[str, ...]:
    """Tell one command from another. Fixing a typo after a command keeps it; naming another item does not."""
    return command.name, *(word for word in command.words if any(map(str.isdigit, word)))


def obey(
    ctx: EventContext, said: EventComment, commands: Sequence[SlashCommand], *, claim: str | None = None
) -> None:
    """Check each command's role, react to the comment, run the commands, and answer any mistake once.

    Where several runs may find the comment, `claim` is its node id. Only the run that reacts goes on.
    """
    earlier_failures = len(ctx.result.failures)
    mistakes: list[ViberError] = []
    accepted: list[SlashCommand] = []
    try:
        accepted = _accepted(ctx, commands, mistakes)
    except BadInput as error:
        _note(ctx, error, mistakes)
    is_first = _react(ctx, said, "eyes" if accepted else "confused", claim)
    if claim and not is_first:
        return
    for command in accepted:
        ctx.result.jobs.append(command.name)
        try:
            until_current(ctx, partial(COMMANDS[command.name].run, ctx, command.words))
        except (BadInput, EditedByHand) as error:
            _note(ctx, error, mistakes)
    mistakes += (
        ViberError(f"Could not {each.write.action}.", each.note)
        for each in ctx.result.failures[earlier_failures:]
        if isinstance(each.error, Refused)
    )
    wants_help = any(each.name == "help" for each in accepted)
    if mistakes or wants_help:
        _answer(ctx, said, commands, mistakes, wants_help=wants_help)


def _react(ctx: EventContext, said: EventComment, content: Reaction, node_id: str | None) -> bool:
    """React to a comment, and tell whether this run was the first to."""
    subject, key = ctx.subject, str(said.id)
    if said.spot is not CommentLocation.REVIEW:
        in_thread = said.spot is CommentLocation.THREAD
        write: Write = React(
            subject=subject, key=key, comment_id=said.id, in_thread=in_thread, content=content
        )
    elif node_id:
        write = ReactToReview(subject=subject, key=key, node_id=node_id, content=content)
    else:
        return True
    outcome, *_ = ctx.apply([write])
    if outcome.error and node_id:
        ctx.user.warn(f"The commands in comment {said.id} wait, since it took no reaction. {outcome.note}")
    if outcome.status is WriteStatus.DONE:
        return bool(outcome.posted and outcome.posted.by_viewer)
    return outcome.status is WriteStatus.PLANNED


def _note(ctx: EventContext, error: ViberError, mistakes: list[ViberError]) -> None:
    """Keep an error for the answer, since the commenter sees no log. A broken config also fails the run."""
    if isinstance(error, Gone):
        raise error
    mistakes.append(error)
    if not isinstance(error, CommandError | EditedByHand):
        ctx.result.errors.append(error)


def _accepted(
    ctx: EventContext, commands: Sequence[SlashCommand], mistakes: list[ViberError]
) -> list[SlashCommand]:
    if len(commands) > _LIMIT:
        raise CommandError(f"A comment may give at most {_LIMIT} commands, so none was run.")
    # Whoever edits a comment gives the commands that they add, whoever wrote it.
    role = cache(partial(role_of, ctx.client, ctx.event.repo, ctx.event.sender))
    accepted = []
    for command in commands:
        try:
            _check(ctx, command.name, role)
            accepted.append(command)
        except CommandError as mistake:
            mistakes.append(mistake)
    return accepted


def _check(ctx: EventContext, name: str, role: Callable[[], Role]) -> None:
    event, config = ctx.event, ctx.config.commands
    typed = markdown.code_span(f"/viber {escape.one_line(name)[:_SHOWN_NAME]}")
    if not (command := COMMANDS.get(name)):
        near = difflib.get_close_matches(name[:_SHOWN_NAME], COMMANDS, n=1)
        remedy = f"Did you mean `/viber {near[0]}`?" if near else f"The commands are {', '.join(COMMANDS)}."
        raise CommandError(f"{typed} is not a command.", remedy)
    if command.on not in (None, "a pull request" if event.is_pull else "an issue"):
        raise CommandError(f"{typed} works only on {command.on}.", "`/viber help` lists the commands.")
    if job := choice.lacking_for(name, ctx.settings.chosen):
        wanted = choice.listed({job, *(ctx.settings.chosen or ())})
        raise NotAllowed(
            f"{typed} was not run, because the job `{job}` is not set up in this repository.",
            f"A maintainer can add it with `viber-gh setup --jobs {wanted}`.",
        )
    if (least := command.least_role(config)) == "off":
        raise NotAllowed(f"{typed} is turned off in this repository.")
    # Whoever can comment can read.
    if least == "read" or (_is_for_author(name, config) and event.sender.same_as(ctx.subject.author)):
        return
    try:
        is_allowed = role() >= Role[least]
    except Refused as refusal:
        raise NotAllowed(f"{typed} was not run, because this token may not look up your role.") from refusal
    if not is_allowed:
        raise NotAllowed(
            f"{typed} needs {least} access to this repository.", "A maintainer can give it for you."
        )


def _is_for_author(name: str, config: CommandsConfig) -> bool:
    return COMMANDS[name].for_author and config.for_authors


def _answer(
    ctx: EventContext,
    said: EventComment,
    commands: Sequence[SlashCommand],
    mistakes: Sequence[ViberError],
    *,
    wants_help: bool,
) -> None:
    offered = [
        {
            "name": name,
            "purpose": COMMANDS[name].purpose,
            "role": least,
            "for_author": _is_for_author(name, ctx.config.commands),
        }
        for name in (COMMANDS if wants_help else ())
        if (least := COMMANDS[name].least_role(ctx.config.commands)) != "off"
    ]
    told = list(dict.fromkeys(escape.line(str(each)) for each in mistakes))
    text = render_comment("command_answer.md", ctx.root, mistakes=told, commands=offered)
    ctx.result.reports["answer"] = text

    # Someone who keeps asking for what they may not have is told once.
    is_refusal = not wants_help and all(isinstance(each, NotAllowed) for each in mistakes)
    occasion = (ctx.event.sender.login, told) if is_refusal else (said.id, list(map(_identity, commands)))
    digest = hashlib.sha256(ascii(occasion).encode()).hexdigest()[:12]
    body = f"{slash.answer_marker(digest)}\n\n{text}"
    threads = ctx.pull.threads if said.thread_key else ()
    thread = next((each for each in threads if str(each.comments[0].id) == said.thread_key), None)
    if thread:
        ctx.apply([NoteInThread(subject=ctx.subject, key=digest, body=body, thread=thread)])
    else:
        ctx.apply([PostComment(subject=ctx.subject, key=digest, body=body)])

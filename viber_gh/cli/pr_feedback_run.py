"""`viber-gh pr-feedback`: reads, asks, and calls the job."""

import os
from dataclasses import dataclass
from typing import Any

from viber_gh.cli import pr_feedback_json as as_json
from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.cli.views import pr_feedback as view
from viber_gh.errors import BadInput
from viber_gh.github import target
from viber_gh.github.reads.find_pull import find_pull
from viber_gh.github.writer import WriteOutcome, preview
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.locating import clone
from viber_gh.jobs.pr_feedback.planning import picking
from viber_gh.jobs.pr_feedback.planning.collect import collect
from viber_gh.jobs.pr_feedback.planning.suggestions import SuggestionStatus
from viber_gh.jobs.pr_feedback.posting.replies import (
    ReplyRequest,
    check_may_post,
    close_tasks,
    record,
    respond,
    with_message,
)
from viber_gh.jobs.pr_feedback.review import PullFeedback, read_review


@dataclass(frozen=True)
class Options:
    reference: str | None
    pick: str | None
    list_all: bool
    apply_suggestions: bool
    reply: bool
    resolve: bool
    message: str | None
    defer: tuple[str, ...]
    dismiss: tuple[str, ...]

    @property
    def responds(self) -> bool:
        return self.reply or self.resolve or bool(self.defer)


def run(session: Session, pick: tuple[str, ...], **flags: Any) -> int:
    options = Options(pick=",".join(pick) if pick else None, **flags)
    _check_combination(options)
    wanted = target.resolve(options.reference, session.repo, os.environ, session.checkout)
    config = session.config.feedback
    with session.open_client(wanted.host) as client:
        pull = find_pull(client, wanted, session.checkout, os.environ)
        pull = clone.with_last_push(
            client,
            session.checkout,
            pull,
            interval=session.write_interval,
            is_required=options.reply or options.resolve,
        )
        trust = session.trust(pull)
        review = read_review(pull, trust.marks, session.checkout, session.root, config)
        if options.responds:
            return _respond(session, options, review)
    return _collect(session, options, review)


def _check_combination(options: Options) -> None:
    if options.apply_suggestions and options.responds:
        raise BadInput(
            "--apply-suggestions cannot be combined with --reply, --resolve or --defer.",
            "Apply them, commit and push; then reply.",
        )
    if options.dismiss and options.responds:
        raise BadInput(
            "--dismiss cannot be combined with --reply, --resolve or --defer.", "Dismiss first; then reply."
        )
    has_addressee = options.pick is not None if options.reply else bool(options.defer)
    if options.message is not None and not has_addressee:
        raise BadInput("-m needs the item that it answers.", "Use it as in: --pick KEY --reply -m TEXT")


def _collect(session: Session, options: Options, review: PullFeedback) -> int:
    dismissed: list[str] = []
    if options.dismiss:
        review, dismissed = picking.dismiss(review, options.dismiss)
    for warning in review.drafts.warnings:
        terminal.warn(warning)
    if review.entries and (caveat := clone.caveat(review.today, review.pull)):
        terminal.warn(caveat)
    to_apply = picking.to_apply(review, options.pick) if options.apply_suggestions else None
    if options.pick is not None and not to_apply:
        picked = [entry for entry in picking.pick(review, options.pick) if entry.key not in dismissed]
    elif to_apply or dismissed:
        picked = picking.to_offer(review)  # These two leave the plan's other tasks alone.
    else:
        picked = _ask(review, options) if session.may_prompt else picking.by_default(review)
    collected = collect(review, picked, to_apply=to_apply, dry_run=session.dry_run)
    for notice in collected.notices:
        terminal.warn(notice)
    if session.as_json:
        terminal.print_json(as_json.collected(collected))
    elif dismissed and not (options.list_all or options.apply_suggestions or options.pick):
        view.dismissed(collected, dismissed, session, options.reference)
    else:
        view.collected(
            collected,
            session,
            options.reference,
            list_all=options.list_all,
            with_suggestions=options.apply_suggestions,
        )
    return int(any(each.verdict is SuggestionStatus.REFUSED for each in collected.suggestions))


def _ask(review: PullFeedback, options: Options) -> list[FeedbackEntry]:
    if not (offered := review.entries if options.list_all else picking.by_default(review)):
        return []
    from viber_gh.cli import prompts

    ticked = {entry.key for entry in picking.to_offer(review)}
    choices = [(view.choice(entry), entry.key in ticked) for entry in offered]
    return [offered[index] for index in prompts.choose("Which items go into the plan?", choices)]


def _respond(session: Session, options: Options, review: PullFeedback) -> int:
    only = None if options.pick is None else picking.keys_of(review, options.pick, from_last_list=True)
    request = ReplyRequest(options.reply, options.resolve, options.defer, only)
    if options.message is not None:
        review = with_message(review, request, options.message)
    for warning in review.drafts.warnings:
        terminal.warn(warning)
    response = respond(review, request)
    if session.dry_run and response.writes and not session.as_json:
        view.previewed(list(preview(response.writes)), review)  # Worth seeing even before the push.
    check_may_post(review, request)
    for warning in response.warnings:
        terminal.warn(warning)

    def on_outcome(outcome: WriteOutcome) -> None:
        record(review, outcome)
        view.outcome(outcome, review, to_stderr=session.as_json)

    outcomes = session.apply(
        response.writes, preview=lambda planned: view.previewed(planned, review), on_outcome=on_outcome
    )
    close_tasks(review, outcomes)

    problems = [
        (entry, problem)
        for entry in response.unanswered
        if (problem := review.drafts.by_key[entry.key].problem)
    ]
    for entry, problem in problems:
        terminal.say(f"not posted: reply to {entry.key}. {problem}", "red", err=True)
    if session.as_json:
        terminal.print_json(as_json.responded(review, outcomes))
    else:
        view.responded(review, response, outcomes, session, options.reference)
    return max([int(bool(problems)), *(each.error.exit_code for each in outcomes if each.error)])

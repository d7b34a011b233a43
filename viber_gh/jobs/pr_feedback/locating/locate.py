"""Places each thread in the current code, through later commits, renames and force pushes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from viber_gh.git.compare import changes
from viber_gh.github.model import Anchor
from viber_gh.jobs.pr_feedback.locating import hunks
from viber_gh.jobs.pr_feedback.locating.current_code import CurrentCode, split_lines
from viber_gh.jobs.pr_feedback.locating.follow import Diff, LineMatch, by_context
from viber_gh.jobs.pr_feedback.locating.lines import IndexedLines, is_distinctive, squeezed
from viber_gh.jobs.pr_feedback.locating.place import Excerpt, LineStatus, Place

_AROUND = 3
_CANDIDATE_FILES = 20
_SURE_OF_ANOTHER_FILE = 0.7

Version = tuple[str, str]
"""A commit and a path."""


@dataclass(frozen=True)
class _Origin:
    """The commented lines (counted from 0), in the fullest old text that we have."""

    span: range
    fragment: Mapping[int, str]
    version: Version | None = None
    removed: Excerpt | None = None
    """Set when the comment is on lines that the pull request removed; `span` is then the line before."""
    is_guess: bool = False
    """Set when the comment's line number lies outside its hunk, so that the hunk's last line stands in."""

    @property
    def excerpt(self) -> Excerpt:
        around = range(self.span.start - _AROUND, self.span.stop + _AROUND)
        known = [index for index in around if index in self.fragment]
        if self.removed or not known:
            return self.removed or Excerpt()
        lines = tuple(self.fragment[index] for index in known)
        return Excerpt(known[0] + 1, lines, range(max(self.span.start, known[0]) + 1, self.span.stop + 1))

    @property
    def is_whole(self) -> bool:
        return self.span.start in self.fragment


def locate(anchors: Sequence[Anchor], code: CurrentCode | None, head: str) -> list[Place]:
    """Find the current place of each anchor. Without the code, GitHub's own lines are given."""
    if code is None:
        return [_as_github_has_it(anchor) for anchor in anchors]
    wanted = {(commit, each.path) for each in anchors for commit in (each.original_commit, head) if commit}
    old = {
        version: split_lines(content)
        for version, content in code.checkout.read_committed(wanted).items()
        if content
    }
    origins = [_origin(anchor, old, head) for anchor in anchors]
    code.load({anchor.path for anchor in anchors})
    paths = [
        _current_path(anchor, origin, code, head) for anchor, origin in zip(anchors, origins, strict=True)
    ]

    pairs = {
        (origin.version, path): text
        for origin, path in zip(origins, paths, strict=True)
        if origin and origin.version and path and (text := code.text(path))
    }
    all_changes = changes([(old[version], text.lines) for (version, _), text in pairs.items()])
    diffs = {
        (version, path): Diff(old[version], text, found)
        for ((version, path), text), found in zip(pairs.items(), all_changes, strict=True)
    }
    places = []
    for anchor, origin, path in zip(anchors, origins, paths, strict=True):
        text = code.text(path) if path else None
        if path is None:
            places.append(
                Place(anchor.path, LineStatus.FILE_GONE, reviewed=origin.excerpt if origin else Excerpt())
            )
        elif text is None or origin is None:
            places.append(replace(_as_github_has_it(anchor), path=path))
        else:
            places.append(_place(path, origin, text, diffs[origin.version, path] if origin.version else None))
    # Code that has not arrived yet is not gone.
    return [
        replace(_as_github_has_it(anchor), lines=range(0))
        if anchor.original_commit in code.not_pulled and place.status is not LineStatus.SAME
        else place
        for anchor, place in zip(anchors, places, strict=True)
    ]


def _as_github_has_it(anchor: Anchor) -> Place:
    if anchor.whole_file:
        return Place(anchor.path, LineStatus.WHOLE_FILE)
    origin = _from_hunk(anchor)
    reviewed = origin.excerpt if origin else Excerpt()
    if anchor.on_old_side and origin and origin.removed:
        return Place(anchor.path, LineStatus.REMOVED, reviewed=reviewed)
    lines = range(anchor.start_line or anchor.line, anchor.line + 1) if anchor.line else range(0)
    return Place(anchor.path, LineStatus.UNCHECKED, lines, certain=False, reviewed=reviewed)


def _from_hunk(anchor: Anchor) -> _Origin | None:
    lines = hunks.parse(anchor.hunk)
    if anchor.whole_file or not lines:
        return None
    fragment = {line.new - 1: line.text for line in lines if not line.removed}

    def find(number: int | None, on_old_side: bool) -> hunks.HunkLine | None:
        if on_old_side:
            return next((line for line in lines if number and line.old == number), None)
        return next((line for line in lines if line.new == number and not line.removed), None)

    # Comments from before GitHub stored line numbers have only the hunk, which ends at their line.
    last = find(anchor.original_line, anchor.on_old_side) if anchor.original_line else lines[-1]
    if last is None:
        # GitHub can take the number from one commit and the hunk from another.
        end = lines[-1]
        return None if end.removed else _Origin(range(end.new - 1, end.new), fragment, is_guess=True)
    if last.removed:
        number = last.old or 1
        first = min(anchor.original_start_line or number, number) if anchor.starts_on_old_side else number
        shown = [line for line in lines if line.old and first - _AROUND <= line.old <= number]
        excerpt = Excerpt(shown[0].old or 1, tuple(line.text for line in shown), range(first, number + 1))
        return _Origin(range(last.new - 2, last.new - 1), fragment, removed=excerpt)
    opening = find(anchor.original_start_line, anchor.starts_on_old_side)
    start = opening.new if opening else anchor.original_start_line or last.new
    return _Origin(range(min(start, last.new) - 1, last.new), fragment)


def _origin(anchor: Anchor, old: Mapping[Version, Sequence[str]], head: str) -> _Origin | None:
    """Find the commented lines: in the reviewed commit if it is here, else at the head, else in the hunk."""
    from_hunk = _from_hunk(anchor)
    if anchor.on_old_side or anchor.starts_on_old_side:
        return from_hunk
    for commit, start, last in (
        (anchor.original_commit, anchor.original_start_line, anchor.original_line),
        (head, anchor.start_line, anchor.line),
    ):
        lines = old.get((commit or "", anchor.path), [])
        if not commit or not last or last > len(lines):
            continue
        # GitHub's line at the head can lag behind a push.
        if commit == anchor.original_commit or _may_be_commented(lines[last - 1], from_hunk):
            span = range(min(start or last, last) - 1, last)
            around = range(max(span.start - _AROUND, 0), min(span.stop + _AROUND, len(lines)))
            return _Origin(span, {index: lines[index] for index in around}, (commit, anchor.path))
    return from_hunk


def _may_be_commented(line: str, from_hunk: _Origin | None) -> bool:
    if from_hunk is None or from_hunk.is_guess:
        return True
    return squeezed(line) == squeezed(from_hunk.fragment.get(from_hunk.span[-1], ""))


def _current_path(anchor: Anchor, origin: _Origin | None, code: CurrentCode, head: str) -> str | None:
    if code.has(anchor.path):
        return anchor.path
    for commit in filter(None, (anchor.original_commit, head)):
        if (renamed := code.renames_since(commit).get(anchor.path)) and code.has(renamed):
            return renamed
    if origin is None or not is_distinctive(origin.fragment.get(origin.span[-1], "")):
        return None
    # No history leads there, so the line must be found together with its neighbours, in one file.
    candidates = code.checkout.files_holding([origin.fragment[origin.span[-1]].strip()], code.commit)
    code.load(candidates[:_CANDIDATE_FILES])
    scores = {
        path: by_context(origin.fragment, origin.span[-1], text).agreement
        for path in candidates[:_CANDIDATE_FILES]
        if (text := code.text(path))
    }
    best = [path for path, score in scores.items() if score == max(scores.values()) >= _SURE_OF_ANOTHER_FILE]
    return best[0] if len(best) == 1 else None


def _place(path: str, origin: _Origin, text: IndexedLines, diff: Diff | None) -> Place:
    def follow(index: int) -> LineMatch:
        if diff:
            return diff.follow(index)
        return (
            by_context(origin.fragment, index, text)
            if index in origin.fragment
            else LineMatch(0, found=False)
        )

    span = origin.span
    last = follow(span[-1])
    if origin.removed:
        return Place(
            path,
            LineStatus.REMOVED,
            current=_excerpt(text, range(last.index + 1, last.index + 1)),
            reviewed=origin.excerpt,
        )
    first = follow(span.start) if len(span) > 1 else last
    survivors = [index for index in map(diff.untouched, span[1:-1]) if index is not None] if diff else []
    survivors += [end.index for end in (first, last) if end.found]
    if not survivors:
        return Place(
            path,
            LineStatus.GONE,
            current=_excerpt(text, range(last.index, last.index)),
            reviewed=origin.excerpt,
        )

    # An end of the range that moved far away no longer belongs to it.
    survivors = [index for index in survivors if abs(index - survivors[-1]) <= 2 * len(span) + 20]
    now = range(min(survivors), max(survivors) + 1)
    if last.found and not origin.is_whole:
        now = range(max(last.index + 1 - len(span), 0), last.index + 1)
    reviewed = [squeezed(line) for line in origin.excerpt.marked_lines]
    current = [squeezed(line) for line in text.lines[now.start : now.stop]]
    same = reviewed == (current if origin.is_whole else current[-len(reviewed) :])
    return Place(
        path,
        LineStatus.SAME if same else LineStatus.EDITED,
        range(now.start + 1, now.stop + 1),
        certain=last.certain and origin.is_whole and not origin.is_guess,
        current=_excerpt(text, now),
        reviewed=origin.excerpt,
    )


def _excerpt(text: IndexedLines, span: range) -> Excerpt:
    start = max(min(span.start, len(text.lines)) - _AROUND, 0)
    lines = tuple(text.lines[start : max(span.stop, 0) + _AROUND])
    return Excerpt(start + 1, lines, range(span.start + 1, span.stop + 1))

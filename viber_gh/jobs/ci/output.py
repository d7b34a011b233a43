"""The failures as JSON. Programs rely on the keys: change none."""

from collections.abc import Sequence

from viber_gh.jobs.ci.failure import Failure
from viber_gh.jobs.ci.logs.secrets import cleaned


def log_to_json(failures: Sequence[Failure]) -> dict[str, object]:
    return {"failures": list(map(failure_to_json, failures))}


def failure_to_json(failure: Failure) -> dict[str, object]:
    symptoms, reproduction = failure.symptoms, failure.reproduction
    found = symptoms.test_names
    return {
        "key": failure.key or None,
        "check": failure.name,
        "same_in": [each.name for each in failure.checks[1:]],
        "required": failure.is_required,
        "step": failure.step or None,
        "url": failure.url or None,
        "excerpt": symptoms.excerpt.text,
        "note": failure.note or None,
        "checked": symptoms.is_checked,
        "tests": found,
        "tests_not_found": [each.name for each in symptoms.tests if each.name not in found],
        "files": [
            {"path": cleaned(each.path), "line": each.line, "touched": failure.touches(each)}
            for each in symptoms.places
        ],
        "cause": failure.verdict.cause,
        "evidence": failure.verdict.evidence,
        "evidence_url": failure.verdict.url or None,
        "command": reproduction.command if reproduction else None,
        "command_from": reproduction.source if reproduction else None,
    }

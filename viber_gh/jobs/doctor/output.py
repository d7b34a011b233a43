"""Doctor's result as JSON. Programs rely on the keys: change none."""

from viber_gh.jobs.doctor.job import DoctorResult


def to_json(result: DoctorResult) -> dict[str, object]:
    checks = [
        {"name": each.check, "status": each.health, "detail": each.detail, "mend": each.remedy or None}
        for each in result.diagnoses
    ]
    return {"problems": result.problems, "checks": checks}

"""Prints the report of `viber-gh doctor`."""

from viber_gh.cli import terminal
from viber_gh.jobs.doctor.diagnosis import Health
from viber_gh.jobs.doctor.job import DoctorResult
from viber_gh.text import escape
from viber_gh.text.counts import counted

_COLOURS = {Health.OK: "green", Health.NOTE: "yellow", Health.PROBLEM: "red"}


def show(result: DoctorResult) -> None:
    for each in result.diagnoses:
        line = f"{each.health:<13}{each.check:<13}{escape.one_line(each.detail)}"
        terminal.say(line, _COLOURS.get(each.health))
        if each.remedy:
            terminal.say(f"{'':<26}{escape.one_line(each.remedy)}")
    if result.problems:
        terminal.say(f"\n{counted(result.problems, 'problem')}. After mending, run: viber-gh doctor")
    else:
        terminal.say("\nNo problems. Next, comment `/viber help` on an issue or a pull request.")

"""A resolver that answers from a script. As a program, it is an agent whose script is in a file."""

import json
import re
import subprocess
import sys
from pathlib import Path

from tests.standin.model import scripted_model


class Script:
    """Has some answers for each sentence, and gives the next each time that it is asked.

    Semicolons part the operations of an answer. `<words>` stands for the element that is shown with them.
    """

    def __init__(self, answers):
        self.left = {
            sentence: [each] if isinstance(each, str) else list(each) for sentence, each in answers.items()
        }
        self.asked, self.refusals, self.shown = [], [], ""

    def answer(self, question):
        sentence = re.search(r"(?m)^Bind the [a-z ]+ \d+: (.*)", question)[1]
        self.asked.append(sentence)
        self.refusals += re.findall(r"(?m)^Not accepted: (.*)", question)
        # A question leaves out what the last one showed.
        self.shown = f"{question}\n{self.shown}"
        answer = self.left[sentence].pop(0) if self.left.get(sentence) else "skip"
        return [re.sub(r"<(.+?)>", self._reference, each) for each in answer.split("; ")]

    def _reference(self, words):
        found = re.search(rf"\b([eg]\d+) {words[1]}", self.shown)
        return found[1] if found else f"(no {words[1]})"

    def as_model(self, person):
        return scripted_model(person, lambda prompt: {"operations": self.answer(prompt)})


if __name__ == "__main__":
    script, question = Script(json.loads(Path(sys.argv[1]).read_text())), sys.stdin.read()
    while "No sentence is open" not in question:
        command = ["viber-gh", "e2e", "answer", *script.answer(question)]
        question = subprocess.run(command, capture_output=True, text=True, check=True).stdout

"""A process that fills one of a repository's templates, under limits that the system enforces."""

import json
import sys

from viber_gh.templating.render import fill_override

_SECONDS = 2
_MEMORY = 300_000_000
_LONGEST_TEXT = 5_000_000


def main() -> None:
    source, values = json.load(sys.stdin)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (_SECONDS, _SECONDS))
        # macOS refuses this one.
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    text, fault = fill_override(source, values)
    json.dump(["", " it writes too much."] if len(text) > _LONGEST_TEXT else [text, fault], sys.stdout)


if __name__ == "__main__":
    main()

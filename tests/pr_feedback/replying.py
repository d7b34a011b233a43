from tests.conftest import FOLDER


def write_reply(developer, key, text="Done."):
    developer.write(f"{FOLDER}/replies/{key}.md", text)


def reply(developer, *arguments, **options):
    return developer.feedback("--reply", "-y", *arguments, **options)

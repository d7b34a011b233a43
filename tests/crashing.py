import itertools
import multiprocessing
import os
import sys

from viber_gh.cli.main import main


def run_until_change(developer, arguments, is_change, number):
    """Runs the command in a fork, which dies without any cleaning up just before that change."""
    changes = itertools.count(1)

    def die(event, details):
        if is_change(event, details) and next(changes) == number:
            os._exit(9)

    def run():
        os.chdir(developer.root)
        os.environ.clear()
        os.environ.update(developer.env())
        sys.addaudithook(die)
        main(arguments)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    process.join()
    return process.exitcode

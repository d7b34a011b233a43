from viber_gh.cli.main import run

run()

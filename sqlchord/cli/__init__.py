"""The command line. Commands import what they need when they run, so that `--help` is quick."""


def main() -> None:
    from sqlchord.cli.app import app

    app()

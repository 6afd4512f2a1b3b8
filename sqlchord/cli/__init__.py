"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import io
import sys


def main() -> None:
    from sqlchord.cli.app import app

    # A terminal that lacks a character should not cost its user the answer.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    app()

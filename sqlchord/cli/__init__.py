"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import io
import logging
import sys


def main() -> None:
    from sqlchord.cli.app import app

    # A terminal that lacks a character should not cost its user the answer.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # What it cannot translate is an error of ours. Its other remarks mean nothing to a user.
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    app()

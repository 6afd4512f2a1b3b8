"""Writing a user's file, whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sqlchord.core.errors import InputError


@contextmanager
def replacing(out: Path) -> Iterator[BinaryIO]:
    """A write that fails, or is stopped, leaves the earlier file as it was."""
    if out.is_dir():
        raise InputError(f"{out} is a folder. Name a file in it.")
    try:
        if out.exists() and not out.is_file():
            # A pipe or a device.
            with out.open("wb") as file:
                yield file
            return
        target = out.resolve()
        part = target.with_name(f".sqlchord-{os.getpid()}.part")
        try:
            with part.open("wb") as file:
                if target.exists():
                    # Its owner may have closed it to others.
                    part.chmod(target.stat().st_mode)
                yield file
            part.replace(target)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{out} cannot be written: {error.strerror}. Check its folder, and that no program "
            "has it open."
        ) from None

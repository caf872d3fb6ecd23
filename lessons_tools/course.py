"""Where the course's files are, and how the tools write files and report faults."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# A wheel puts the course beside this package, in lessons_course; a checkout is the course.
_PARENT = Path(__file__).resolve().parent.parent
ROOT = _PARENT / "lessons_course" if (_PARENT / "lessons_course").is_dir() else _PARENT
MASTERS = ROOT / "lessons"
NOTEBOOKS = ROOT / "notebooks"


class CourseError(Exception):
    """A fault that the user can mend, shown without a traceback."""


def write_atomically(path: Path, text: str) -> None:
    """Write UTF-8 with LF, making folders as needed. No reader ever sees half a file."""
    with drafted(path.parent, text.encode()) as draft:
        draft.replace(path)


@contextmanager
def drafted(folder: Path, content: bytes) -> Iterator[Path]:
    """A hidden file in `folder`, whole and on the disk, that is ready to take its real name."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{uuid.uuid4().hex}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Delete the drafts that a killed run left. No other run may be writing here."""
    for draft in folder.glob(f".{'[0-9a-f]' * 32}.tmp"):
        draft.unlink()

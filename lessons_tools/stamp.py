"""Digests kept in a notebook's metadata, so that the file itself shows whether it was changed.

A notebook here is the JSON as it is on disk, where text may be split into lists of lines.
Students' folders hold stamps of format 1, so what these digests cover must never change.
"""

import hashlib
import json
from typing import Any

Notebook = dict[str, Any]
FORMAT = 1
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# What the course writes. Jupyter fills in its own details as soon as a notebook is opened.
BLANK_METADATA = {"kernelspec": KERNEL, "language_info": {"name": "python"}}


def is_notebook(value: Any) -> bool:
    """Whether this JSON has the parts that the functions here read."""
    try:
        _fresh_stamp(value)
    except (LookupError, TypeError, AttributeError):
        return False
    return True


def cells_digest(notebook: Notebook) -> str:
    """Digest the cells' types, sources and tags: what running a notebook leaves alone."""
    return _digest(
        [
            [cell["cell_type"], "".join(cell["source"]), cell["metadata"].get("tags", [])]
            for cell in notebook["cells"]
        ]
    )


def stamp(notebook: Notebook) -> None:
    """Record the notebook's present state in its own metadata."""
    notebook["metadata"]["course"] = _fresh_stamp(notebook)


def version(notebook: Notebook) -> str | None:
    """The digest that the cells had when they were stamped, or None with no stamp."""
    mark = notebook["metadata"].get("course")
    return mark.get("cells") if isinstance(mark, dict) else None


def cells_edited(notebook: Notebook) -> bool:
    """Whether the cells differ from the stamped ones. With no stamp, they count as edited."""
    return version(notebook) != cells_digest(notebook)


def untouched(notebook: Notebook) -> bool:
    """Whether the stamp proves that nothing has changed, outputs included, but for opening it."""
    unopened = {**notebook, "metadata": notebook["metadata"] | BLANK_METADATA}
    return any(notebook["metadata"].get("course") == _fresh_stamp(n) for n in (unopened, notebook))


def _fresh_stamp(notebook: Notebook) -> dict[str, int | str]:
    metadata = {key: value for key, value in notebook["metadata"].items() if key != "course"}
    whole = _digest({**notebook, "metadata": metadata})
    return {"format": FORMAT, "cells": cells_digest(notebook), "whole": whole}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()

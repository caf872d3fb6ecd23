"""`lessons export pdf`: a hand-out a lesson, with its homework and no solutions."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from lessons_lib.display.languages import LANGUAGES
from lessons_tools.course import CourseError
from lessons_tools.editions.master import Master
from lessons_tools.exports import flipbook
from lessons_tools.exports.pages import TEMPLATES, Pages, is_check, title_of
from lessons_tools.exports.running import run_all

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
# Without these, Chromium itself calls home as it starts.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def write(masters: list[Master], languages: list[str], out: Path) -> None:
    """Write `out/<language>/<lesson>.pdf`."""
    browser = find_browser()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {code: Pages(Path(scratch, code), LANGUAGES[code], {}) for code in languages}
        for code, pages in folders.items():
            pages.copy_web_files()
            (out / code).mkdir()
        for run in run_all(masters, languages, first_cell=flipbook.first_cell(most_frames=1)):
            pages, notebook = folders[run.language.code], run.for_reading()
            content = "".join(
                pages.cell(cell).replace("<details", "<details open")
                for cell in notebook.cells
                if "solution" not in cell.metadata.get("tags", ()) and not is_check(cell)
            )
            page = TEMPLATES.get_template("handout.html").render(
                content=content, title=title_of(notebook, run.master.name), language=run.language
            )
            source = pages.folder / "handout.html"
            source.write_text(page, encoding="utf-8")
            _print(browser, source, out / run.language.code / f"{run.master.name}.pdf")


def find_browser() -> str:
    """Chromium, Chrome or Edge: the one that LESSONS_BROWSER names, or the first on PATH."""
    names = [os.environ["LESSONS_BROWSER"]] if "LESSONS_BROWSER" in os.environ else BROWSERS
    browser = next(filter(None, map(shutil.which, names)), None)
    if browser is None:
        raise CourseError(
            f"This needs Chromium, Chrome or Edge, and found no {' or '.join(names)}. Install one "
            "(on Debian: apt install chromium), or set LESSONS_BROWSER to the program's path."
        )
    return browser


def _print(browser: str, page: Path, pdf: Path) -> None:
    options = ["--headless", "--no-first-run", "--no-pdf-header-footer", *QUIET]
    options += [f"--user-data-dir={page.parent / 'profile'}", f"--print-to-pdf={pdf}"]
    options.append("--virtual-time-budget=10000")  # wait for the fonts
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--no-sandbox")  # Chromium will not start as root without it
    done = subprocess.run([browser, *options, page.as_uri()], capture_output=True, check=False)
    if not pdf.exists():
        raise CourseError(f"{browser} made no PDF:\n{done.stderr.decode(errors='replace')[-1000:]}")

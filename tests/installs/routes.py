"""Each way to install the course, as a function from a repository to a fresh environment."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from uv import find_uv_bin

# The lowest versions get the indirect dependencies of this day, so no new release can break them.
LOWEST_AS_OF = "2027-01-01"
EXTRAS = "[author,notebook]"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=1800, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
    return done


@dataclass
class Install:
    """An environment, the folder that its user works in, and how they start the course."""

    prefix: Path
    home: Path
    lessons: tuple

    def __post_init__(self):
        self.home.mkdir(exist_ok=True)
        guard = self.prefix.parent / "guard"
        guard.mkdir()
        shutil.copy(Path(__file__).with_name("no_network.py"), guard / "sitecustomize.py")
        self.log = guard / "log"
        self.offline = os.environ | {
            "PATH": os.pathsep.join([str(self.prefix / "bin"), os.defpath]),
            "PYTHONPATH": str(guard),
            "NETWORK_LOG": str(self.log),
            "IPYTHONDIR": str(self.home / "ipython"),
            "JUPYTER_DATA_DIR": str(self.home / "jupyter"),
        }

    def run(self, *command, **variables):
        """Run a command of this environment, with no network."""
        return run(*command, cwd=self.home, env=self.offline | variables)

    def versions(self):
        packages = run(find_uv_bin(), "pip", "freeze", "--python", self.prefix).stdout
        return self.run("python", "--version").stdout + packages

    def logged(self, word):
        return [line for line in self.log.read_text().splitlines() if line.startswith(word)]


def from_wheel_lowest(repository, folder, python):
    clone, prefix, uv = _clone(repository, folder), folder / "env", find_uv_bin()
    run(uv, "build", "--exclude-newer", LOWEST_AS_OF, "--out-dir", folder / "dist", clone)
    (wheel,) = folder.glob("dist/*.whl")
    # uv lowers only what it is asked for by name, so it reads the names from pyproject.toml.
    lowest = ["--resolution", "lowest-direct", "--exclude-newer", LOWEST_AS_OF]
    wanted = ["--requirements", clone / "pyproject.toml", "--all-extras", wheel]
    run(uv, "venv", "--python", python, prefix)
    run(uv, "pip", "install", "--python", prefix, "--only-binary", ":all:", *lowest, *wanted)
    shutil.rmtree(clone)
    return Install(prefix, folder / "home", ("lessons",))


def from_git_newest(repository, folder, python):
    prefix = folder / "env"
    run(find_uv_bin(), "venv", "--seed", "--python", python, prefix)
    url = f"random-sampling-lessons{EXTRAS} @ git+{repository.as_uri()}"
    run(prefix / "bin/pip", "install", url, cwd=folder)
    return Install(prefix, folder / "home", ("lessons",))


def from_environment_yml(repository, folder, _python):
    clone, prefix = _clone(repository, folder), folder / "env"
    run("micromamba", "create", "--yes", "--prefix", prefix, "--file", "environment.yml", cwd=clone)
    return Install(prefix, folder / "home", ("lessons",))


def from_start_py(repository, folder, python):
    clone = _clone(repository, folder)
    found = run(find_uv_bin(), "python", "find", "--system", "--no-project", python, cwd=folder)
    start = (found.stdout.strip(), "start.py")
    run(*start, "copy", "my-lessons", cwd=clone)
    return Install(clone / ".venv", clone, start)


def _clone(repository, folder):
    run("git", "clone", repository, folder / "clone")
    return folder / "clone"

"""The stored outputs, on what NumPy and OpenBLAS take for an old processor."""

import os
import platform
import subprocess
import sys

import nbformat
import numpy as np
import pytest

from lessons_tools.course import NOTEBOOKS, ROOT

pytestmark = pytest.mark.slow

OLD_KERNELS = {"x86_64": "Nehalem", "aarch64": "armv8"}

# nbval runs this as it runs the lessons, so it shows what their kernels were given.
PROOF = """
import os, subprocess, sys
import numpy as np

signatures = np.lib.introspect.opt_func_info().values()
in_use = {target["current"] for targets in signatures for target in targets.values()}
assert in_use and all(name.startswith("baseline") for name in in_use), in_use

# NumPy and SciPy each bring an OpenBLAS, which names its kernel as it loads.
command = [sys.executable, "-c", "import scipy.linalg"]
verbose = os.environ | {"OPENBLAS_VERBOSE": "2"}
said = subprocess.run(command, env=verbose, capture_output=True, text=True).stderr
assert said.splitlines() == ["Core: KERNEL"] * 2, said
"""


def test_stored_outputs_match_without_newer_processor_features(tmp_path):
    kernel = OLD_KERNELS[platform.machine()]
    features = np.show_config(mode="dicts")["SIMD Extensions"]["found"]
    old = {"NPY_DISABLE_CPU_FEATURES": " ".join(features), "OPENBLAS_CORETYPE": kernel}
    proof = nbformat.v4.new_code_cell(PROOF.replace("KERNEL", kernel))
    nbformat.write(nbformat.v4.new_notebook(cells=[proof]), tmp_path / "proof.ipynb")

    for target in [tmp_path / "proof.ipynb", NOTEBOOKS / "en"]:
        nbval = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", target]
        done = subprocess.run(nbval, cwd=ROOT, env=os.environ | old, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

"""Kernels are cached between processes, and work whatever state that cache is in."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.shared_data import ROOT

PROGRAM = """
from rrl.logic.machine import _mix

print(_mix(3, 5), sum(_mix.stats.cache_hits.values()))
"""
OUT_OF_BOUNDS = """
import numpy as np
from rrl.compilation import bare, lean_kernel

lean_kernel(lambda array: bare(array)[3])(np.zeros(3, np.int64))
"""

pytestmark = pytest.mark.skipif("NUMBA_DISABLE_JIT" in os.environ, reason="nothing is compiled")


def run(program=PROGRAM, folder=ROOT, **environment):
    environment = os.environ | {key: str(value) for key, value in environment.items()}
    command = [sys.executable, "-c", program]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """A cache folder, and the result of the process that filled it."""
    cache = tmp_path_factory.mktemp("cache")
    return cache, run(NUMBA_CACHE_DIR=cache)


def test_the_first_process_says_that_it_compiles_and_the_second_does_not_compile(filled):
    cache, cold = filled
    value, hits = cold.stdout.split()
    assert hits == "0"
    assert "Compiling kernels; later runs" in cold.stderr
    warm = run(NUMBA_CACHE_DIR=cache)
    assert (warm.stdout.split(), warm.stderr) == ([value, "1"], "")


def cut_short(data):
    return data[: len(data) // 2]


def with_a_hole(data):
    return cut_short(data) + bytes(16) + data[len(data) // 2 + 16 :]


@pytest.mark.parametrize(("pattern", "damage"), [("*.nbi", cut_short), ("*.nbc", with_a_hole)])
def test_a_damaged_cache_is_compiled_again_and_mended(filled, tmp_path, pattern, damage):
    cache, cold = filled
    shutil.copytree(cache, tmp_path, dirs_exist_ok=True)
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert run(NUMBA_CACHE_DIR=tmp_path).stdout == cold.stdout
    assert file.read_bytes() != damaged


def test_with_nowhere_to_cache_it_runs_and_says_what_to_set(filled, tmp_path):
    """Files stand where the folders would go, since permissions do not stop the superuser."""
    shutil.copytree(ROOT / "rrl", tmp_path / "rrl", ignore=shutil.ignore_patterns("__pycache__"))
    (blocked := tmp_path / "rrl/logic/__pycache__").touch()
    done = run(folder=tmp_path, NUMBA_CACHE_DIR=blocked, HOME=blocked, XDG_CACHE_HOME=blocked)
    assert done.stdout == filled[1].stdout
    assert "set NUMBA_CACHE_DIR" in done.stderr


@pytest.mark.parametrize(("old", "new"), [("STEP = 1", "STEP = 20"), ("x + STEP", "x + 20 * STEP")])
def test_a_change_in_another_file_is_noticed(tmp_path, old, new):
    (package := tmp_path / "rrl").mkdir()
    shutil.copy(ROOT / "rrl/compilation.py", package)
    (package / "__init__.py").touch()
    head = "from rrl.compilation import kernel\n"
    inner = f"{head}STEP = 1\n@kernel\ndef add(x): return x + STEP\n"
    (package / "outer.py").write_text(f"{head}from rrl import inner\n"
                                      "@kernel\ndef call(x): return inner.add(x)\n")  # fmt: skip
    for text, expected in ((inner, "2\n"), (inner.replace(old, new), "21\n")):
        (package / "inner.py").write_text(text)
        assert run("from rrl.outer import call; print(call(1))", tmp_path).stdout == expected


def test_bounds_checks_reach_bare_arrays():
    assert "IndexError" in run(OUT_OF_BOUNDS, NUMBA_BOUNDSCHECK=1).stderr

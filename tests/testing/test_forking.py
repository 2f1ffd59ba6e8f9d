"""A candidate is not blamed for what a fork does to it. Each script has a process of its own."""

import subprocess
import sys

import pytest

PRELUDE = """
from perceptron_fp import learn
from perceptron_fp.testing import Mismatch, check
def candidate(samples):
    work()
    return learn(samples)
"""
SCRIPTS = {
    "threading": """
        from concurrent.futures import ThreadPoolExecutor
        pool = ThreadPoolExecutor(1)
        def work():
            pool.submit(int).result()
    """,
    "polars": """
        import polars as pl
        def work():
            pl.DataFrame({"a": [3, 1, 2] * 999}).lazy().group_by("a").len().sort("a").collect()
    """,
    "numba": """
        import numba
        @numba.njit(parallel=True)
        def work():
            total = 0
            for i in numba.prange(999):
                total += i
            return total
    """,
    "signal": """
        import signal
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        work = int
    """,
}


@pytest.mark.parametrize("module", SCRIPTS)
def test_it_passes_with_no_warning(module):
    pytest.importorskip(module)
    script = f"{PRELUDE}\nif True:{SCRIPTS[module]}\nwork()\ncheck(candidate, online=True)"
    command = [sys.executable, "-W", "always::DeprecationWarning", "-c", script]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "DeprecationWarning" not in done.stderr

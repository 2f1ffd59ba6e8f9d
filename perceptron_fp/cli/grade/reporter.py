"""What a run of pytest tells `grade`: each test's points, and then each mark with its message."""

from pathlib import Path
from typing import Any

import pytest

from ...testing import Inconclusive, Mismatch
from .workers import Send

LONGEST_MESSAGE = 4000  # characters


def name_of(item: pytest.Item) -> str:
    return item.nodeid.partition("::")[2]


class Reporter:
    def __init__(self, send: Send) -> None:
        self.send = send

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.send([str(report.longrepr).strip().splitlines()[-1].removeprefix("E").strip()])

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        marks = ((item, item.get_closest_marker("points")) for item in session.items)
        self.send({name_of(item): float(mark.args[0]) if mark else 1.0 for item, mark in marks})

    def pytest_runtest_makereport(self, item: pytest.Item, call: "pytest.CallInfo[Any]") -> None:
        if call.when == "teardown" or (call.when == "setup" and not call.excinfo):
            return
        if not call.excinfo:
            self.send((name_of(item), True, ""))
            return
        error = call.excinfo.value
        is_open = isinstance(error, Inconclusive | pytest.skip.Exception)
        is_worded = is_open or isinstance(error, Mismatch | AssertionError | pytest.fail.Exception)
        message = str(error) if is_worded else f"{type(error).__name__}: {error}"
        message = message.replace(f"{Path.cwd()}/", "")[:LONGEST_MESSAGE]
        self.send((name_of(item), None if is_open else False, message))

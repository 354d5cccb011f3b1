"""`pytest --lanesmith`. Without that option, this changes nothing."""

import collections
import re
from collections.abc import Generator
from typing import TYPE_CHECKING, Any, NoReturn

import pytest

from .options import Expectation, add_options

if TYPE_CHECKING:
    from .session import Findings, Session

MARKER = "expected_hazard"
SESSION = pytest.StashKey["Session"]()
Phase = Generator[None, None, None]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lanesmith")
    group.addoption(
        "--lanesmith",
        action="store_true",
        help="run Triton kernels on lanesmith's simulator, and fail a test that has a hazard",
    )
    add_options(group.addoption, "lanesmith-")


def _skip(reason: str) -> NoReturn:
    __tracebackhide__ = True
    raise pytest.skip.Exception(f"lanesmith cannot judge this: {reason}", allow_module_level=True)


def _start(config: pytest.Config, options: Any) -> None:
    if not options.lanesmith or SESSION in config.stash:
        return
    from .start import CannotStart, start

    try:
        config.stash[SESSION] = start(options, _skip)
    except CannotStart as error:
        raise pytest.UsageError(f"--lanesmith: {error}") from None


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may well ask for the GPU."""
    _start(early_config, early_config.known_args_namespace)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        f"{MARKER}(verdict, kernel='*'): under --lanesmith, this hazard is known and is no failure",
    )
    _start(config, config.option)
    if SESSION in config.stash:
        config.pluginmanager.register(Judge(config.stash[SESSION]))
        config.pluginmanager.register(Summary(config.stash[SESSION].architecture.name))


def _counts(found: "Findings") -> dict[str, Any]:
    """What goes with a report, which pytest-xdist may send to another process."""
    return {
        "judged": found.judged,
        "hazards": len(found.hazards),
        "expected": len(found.expected),
        "unjudged": found.unjudged[:1],
    }


def _text_of(found: "Findings") -> str:
    return "\n".join(f"lanesmith: {each.text}" for each in found.hazards)


class Judge:
    """Gives each phase of a test the outcome of its launches, whatever the test caught."""

    def __init__(self, session: "Session") -> None:
        self._session = session
        self._expectations, self._save_folder = session.expectations, session.save_folder
        self._latest: Findings | None = None

    def _judge(self, item: pytest.Item, phase: str) -> Phase:
        __tracebackhide__ = True
        try:
            yield
        except pytest.skip.Exception:
            self._conclude()
            raise
        except BaseException:
            self._latest = self._session.take_findings()
            item.add_report_section(phase, "lanesmith", _text_of(self._latest))
            raise
        self._conclude()

    def _conclude(self) -> None:
        __tracebackhide__ = True
        found = self._latest = self._session.take_findings()
        if found.hazards:
            raise pytest.fail.Exception(_text_of(found), pytrace=False) from None
        if found.unjudged:
            _skip(found.unjudged[0])

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Phase:
        marked = [Expectation(*mark.args, **mark.kwargs) for mark in item.iter_markers(MARKER)]
        self._session.expectations = self._expectations + marked
        if self._save_folder:
            self._session.save_folder = (
                self._save_folder / re.sub(r"[^\w.-]+", "-", item.nodeid).strip("-.")[-200:]
            )
        return (yield from self._judge(item, "setup"))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Phase:
        return (yield from self._judge(item, "call"))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Phase:
        return (yield from self._judge(item, "teardown"))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, Any]:
        report = yield
        if self._latest:
            report.lanesmith, self._latest = _counts(self._latest), None
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, Any]:
        """A module may launch a kernel as it is imported."""
        report = yield
        found = self._session.take_findings()
        report.lanesmith = _counts(found)
        if found.hazards:
            report.outcome, report.longrepr = "failed", _text_of(found)
        return report


class Summary:
    def __init__(self, architecture: str) -> None:
        self._architecture = architecture
        self._totals: collections.Counter[str] = collections.Counter()
        self._reasons: collections.Counter[str] = collections.Counter()

    def pytest_runtest_logreport(self, report: Any) -> None:
        counts = dict(getattr(report, "lanesmith", {}))
        self._reasons.update(counts.pop("unjudged", []))
        self._totals.update(counts)

    pytest_collectreport = pytest_runtest_logreport

    def _judged_nothing(self) -> bool:
        return bool(self._reasons) and not self._totals["judged"]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._judged_nothing() and session.exitstatus in (
            pytest.ExitCode.OK,
            pytest.ExitCode.NO_TESTS_COLLECTED,
        ):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        totals, write = self._totals, terminalreporter.write_line
        terminalreporter.section(f"lanesmith on {self._architecture}")
        write(
            f"launches judged: {totals['judged']}, hazards: {totals['hazards']}, "
            f"expected: {totals['expected']}"
        )
        if self._reasons:
            write(f"tests that could not be judged: {self._reasons.total()}")
        for reason, count in self._reasons.most_common():
            write(f"{count:7} {reason}")
        if self._judged_nothing():
            write("No launch could be judged, so the run fails.", red=True)

"""Maps runs over local processes. A worker that dies costs the one run that it held."""

import io
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from multiprocessing import Pipe, connection, resource_tracker
from typing import Any, NamedTuple

from rrl.config.resolved import RunConfig
from rrl.errors import InputError
from rrl.running.experiment import Job
from rrl.running.run import Progress, execute
from rrl.storage.folder import Outcome

_PROGRESS_SECONDS = 0.2
POLL_SECONDS = 0.02
_MAX_OUTPUT = 1_000_000  # characters of a run's printing that its log keeps


class Attempt(NamedTuple):
    """How a run ended: with an outcome, or with a cause of failure and its details."""

    outcome: Outcome | None
    cause: str = ""
    log: str = ""


class Finished(NamedTuple):
    job: Job
    attempt: Attempt


class InFlight(NamedTuple):
    runs: float  # the shares done of the runs now going, added up


Event = Finished | InFlight | str
"""Text is for the user to see."""


def _attempt(config: RunConfig, seed: int, progress: Progress) -> Attempt:
    try:
        return Attempt(execute(config, seed, progress))
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return Attempt(None, cause, traceback.format_exc())


def run_locally(jobs: Sequence[Job], processes: int | None) -> Generator[Event]:
    import loky

    waiting, going = deque(jobs), dict[Slot, Job]()
    slots = [Slot() for _ in range(min(processes or loky.cpu_count(), len(jobs)))]
    try:
        while waiting or going:
            for slot in slots:
                if waiting and slot not in going:
                    job = going[slot] = waiting.popleft()
                    slot.start(job.config, job.seed)
            connection.wait([slot.line for slot in going], POLL_SECONDS)
            for slot in list(going):
                for news in slot.news():
                    yield news if isinstance(news, str) else Finished(going.pop(slot), news)
            yield InFlight(sum(slot.share for slot in slots))
    finally:
        for slot in slots:
            slot.close()


class Slot:
    """A pool of one worker, with a line on which the worker tells of its progress and output."""

    def __init__(self) -> None:
        self.share = 0.0
        self._pool: Any = None
        # Between two runs, loky replaces a worker that has grown. That is all to the good.
        warnings.filterwarnings("ignore", "A worker .* while some jobs", module="loky")

    def start(self, config: RunConfig, seed: int) -> None:
        import loky

        if self._pool is None:
            self.line, self._far_end = Pipe()
            self._pool = loky.ProcessPoolExecutor(
                1, initializer=_become_worker, initargs=(self._far_end,), env=_ENVIRONMENT
            )
        try:
            with _interrupts_held():
                self._future = self._pool.submit(_attempt_in_worker, config, seed)
        except BrokenExecutor:  # it died between two runs
            self.close()
            return self.start(config, seed)
        self._output = io.StringIO()
        return None

    def news(self) -> Iterator[str | Attempt]:
        """What the user should see and, at the end, how the run went."""
        done = self._future.done()  # asked first, so that the line then holds the run's last words
        deadline = time.monotonic() + _PROGRESS_SECONDS
        while self.line.poll() and (done or time.monotonic() < deadline):
            message = self.line.recv()
            if isinstance(message, float):
                self.share = message
                continue
            text, is_notice = message
            if self._output.tell() < _MAX_OUTPUT:
                self._output.write(text)
                if is_notice and text.strip():
                    yield text.rstrip()
        if done:
            ended, self.share = self._result(), 0.0
            yield ended._replace(log=self._output.getvalue() + ended.log)

    def _result(self) -> Attempt:
        try:
            ended: Attempt = self._future.result()
        except BrokenExecutor as error:
            self.close()
            return Attempt(None, "its worker was killed or crashed", f"{error}\n")
        return ended

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self.line.close()
            self._far_end.close()
            self._pool = None


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits this, so Ctrl-C during its imports prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # now, because starting it lifts the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_ENVIRONMENT["PYTHONHASHSEED"] = "0"  # so that a user's sets of strings keep one order
_line_to_parent: Any = None
_MESSAGE_CHARACTERS = 2000  # short enough to be sent in one piece, even by a dying worker


class _Forwarded(io.TextIOBase):
    def __init__(self, is_notice: bool) -> None:
        self._is_notice = is_notice

    def write(self, text: str) -> int:
        for start in range(0, len(text), _MESSAGE_CHARACTERS):
            _line_to_parent.send((text[start : start + _MESSAGE_CHARACTERS], self._is_notice))
        return len(text)

    def fileno(self) -> int:
        return 2  # for the report of a crash, which cannot wait for the line


def _become_worker(line: Any) -> None:
    global _line_to_parent
    _line_to_parent = line
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    sys.stdout, sys.stderr = _Forwarded(is_notice=False), _Forwarded(is_notice=True)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    connection.wait([_line_to_parent])  # the parent sends nothing, so this is the line closing
    os._exit(1)


def _attempt_in_worker(config: RunConfig, seed: int) -> Attempt:
    due = 0.0

    def progress(share: float) -> None:
        nonlocal due
        if (now := time.monotonic()) > due:
            due = now + _PROGRESS_SECONDS
            _line_to_parent.send(share)

    return _attempt(config, seed, progress)

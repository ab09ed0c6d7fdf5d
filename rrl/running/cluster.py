"""Maps runs over a Dask cluster. Input files go out inside the config, so no disk is shared."""

import logging
import multiprocessing
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from rrl.config.resolved import RunConfig
from rrl.errors import InputError, RunsFailed, import_extra
from rrl.running.experiment import Job
from rrl.running.workers import POLL_SECONDS, Attempt, Event, Finished, Slot
from rrl.storage.provenance import code_digest

_CONNECT_SECONDS = 10
_WATCH_SECONDS = 1

_of_thread = threading.local()


def run_on_cluster(jobs: Sequence[Job], address: str) -> Generator[Event]:
    dask = import_extra("distributed", "cluster", "--cluster")
    with _no_logging():
        try:
            client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        try:
            yield from _events(client, jobs)
        except OSError:
            raise RunsFailed(
                f"the scheduler at {address} no longer answers; finished runs are kept, "
                "and the same command does the rest"
            ) from None
        finally:
            with suppress(OSError):
                client.close(timeout=_CONNECT_SECONDS)


def _events(client: Any, jobs: Sequence[Job]) -> Iterator[Event]:
    address, code = client.scheduler.address, code_digest()
    pending = {
        client.submit(_attempt_on_worker, job.config, job.seed, code, pure=False): job
        for job in jobs
    }
    arrived, ended = threading.Event(), list[Any]()

    def note(future: Any) -> None:
        ended.append(future)
        arrived.set()

    for future in pending:
        future.add_done_callback(note)
    while pending:
        if (
            not arrived.wait(_WATCH_SECONDS)
            and client.status == "running"
            and not client.nthreads()
        ):
            yield f"{address} has no workers. Waiting for one, with {len(pending)} runs to do."
        arrived.clear()
        while ended:
            future = ended.pop(0)
            yield Finished(pending.pop(future), _result(future))
            future.release()
        if pending and client.status != "running":
            raise ConnectionError


def _result(future: Any) -> Attempt:
    if future.cancelled():  # which only the loss of the scheduler does
        raise ConnectionError
    try:
        ended: Attempt = future.result()
    except Exception as error:  # Dask has given up on the run, after trying other workers
        return Attempt(None, f"the cluster lost it ({type(error).__name__})", f"{error}\n")
    return ended


@contextmanager
def _no_logging() -> Iterator[None]:
    """Dask logs tracebacks of what we put in a sentence."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(before)


def _attempt_on_worker(config: RunConfig, seed: int, code: str) -> Attempt:
    """In a process of its own, as at home. Dask would blame a crash on every run that it queued."""
    if code != code_digest():
        cause = "the worker has another version of rrl's code; install the same one everywhere"
        return Attempt(None, cause, f"{cause}\n")
    multiprocessing.current_process().daemon = False  # as a daemon, it could start no process
    slot: Slot = getattr(_of_thread, "slot", None) or Slot()
    _of_thread.slot = slot
    slot.start(config, seed)
    while True:
        slot.line.poll(POLL_SECONDS)
        for news in slot.news():
            if isinstance(news, Attempt):
                return news

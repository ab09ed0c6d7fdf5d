"""Maps runs over a Dask cluster. Input files go out inside the config, so no disk is shared."""

import threading
from collections.abc import Generator, Sequence
from typing import Any

from rrl.config.resolved import RunConfig
from rrl.errors import InputError
from rrl.running.workers import Attempt, Event, Finished, attempt
from rrl.storage.folder import Job
from rrl.storage.provenance import code_digest

_CONNECT_SECONDS = 10

# Symbols are interned and CPU time is counted by process, so a worker's threads take turns.
_one_run_at_a_time = threading.Lock()


def run_on_cluster(jobs: Sequence[Job], address: str) -> Generator[Event, None, None]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--cluster needs Dask: install rrl with the extra `cluster`, "
            'as in pip install ".[cluster]"'
        ) from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            yield f"Waiting for workers to join {address}."

        def submit(job: Job) -> Any:
            arguments = job.variant.config, job.seed, code_digest()
            return client.submit(_attempt_with_same_code, *arguments, pure=False)

        pending = {submit(job): job for job in jobs}
        for future in dask.as_completed(pending, loop=client.loop):
            yield Finished(pending.pop(future), _result(future))
            future.release()


def _result(future: Any) -> Attempt:
    try:
        ended: Attempt = future.result()
    except Exception as error:  # Dask has given up on the run, after trying other workers
        return Attempt(None, f"the cluster lost it ({type(error).__name__})", f"{error}\n")
    return ended


def _attempt_with_same_code(config: RunConfig, seed: int, code: str) -> Attempt:
    if code != code_digest():
        cause = "the worker has another version of rrl's code; install the same one everywhere"
        return Attempt(None, cause, f"{cause}\n")
    with _one_run_at_a_time:
        return attempt(config, seed)

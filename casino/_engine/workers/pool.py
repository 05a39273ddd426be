"""Getting the same service from each of joblib's backends."""

import decimal
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from itertools import islice
from multiprocessing import resource_tracker
from typing import Any, TypeVar

import joblib
from joblib.parallel import LokyBackend, MultiprocessingBackend, get_active_backend

from casino._engine.workers.parcel import Failed, pack, unpack, work_packed

T = TypeVar("T")


class WorkerPool:
    """The ``count`` workers that joblib's present configuration gives to a run."""

    def __init__(self, workers: int | None) -> None:
        self.backend, configured = get_active_backend()
        wanted = workers or configured or self.backend.default_n_jobs
        #: How many tasks run at a time.
        self.count: int = self.backend.effective_n_jobs(wanted)
        self.is_cluster = type(self.backend).__name__ == "DaskDistributedBackend"
        # Dask answers with all of its threads, however many were asked for.
        if self.is_cluster and wanted > 0:
            self.count = min(self.count, wanted)

    def share(self, work: Callable[..., T], shares: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """What ``work`` returns for each share's arguments, in order."""
        work = partial(_in_decimal_context, decimal.getcontext().copy(), work)
        if getattr(self.backend, "supports_sharedmem", False):
            yield from self._run(joblib.delayed(work)(*each) for each in shares)
            return
        parcel = pack(work)
        tasks = (joblib.delayed(work_packed)(parcel, *each) for each in shares)
        try:
            yield from map(unpack, self._run(tasks))
        except Failed as failed:
            # joblib gives the worker's traceback as the cause.
            raise unpack(failed.args[0]) from failed.__cause__

    def _run(self, tasks: Iterator[Any]) -> Iterator[Any]:
        streams = self.backend.supports_return_generator
        parallel = joblib.Parallel(
            n_jobs=self.count,
            backend=_never_local(self.backend) if self.is_cluster else self.backend,
            batch_size=1,
            # A cluster runs all that it is handed at once.
            pre_dispatch=self.count if self.is_cluster else 2 * self.count,
            return_as="generator" if streams else "list",
        )
        starts_processes = isinstance(self.backend, LokyBackend | MultiprocessingBackend)
        starting = _ctrl_c_put_off if starts_processes else nullcontext
        with ExitStack() as stack:
            with starting():
                stack.enter_context(parallel)
            if streams:
                with starting():
                    results = stack.enter_context(_given_up_quietly(parallel(tasks)))
                yield from results
            else:
                # A round at a time, so that progress is seen and results do not pile up.
                while some := list(islice(tasks, self.count)):
                    yield from parallel(some)


def _in_decimal_context(context: decimal.Context, work: Callable[..., T], *arguments: Any) -> T:
    """A new thread or process would otherwise round a strategy's arithmetic in the default way."""
    with decimal.localcontext(context):
        return work(*arguments)


def _never_local(dask: Any) -> Any:
    """joblib keeps the work in this process if a backend owns up to a single thread."""

    class AtLeastTwo(type(dask)):  # type: ignore[misc]
        def effective_n_jobs(self, n_jobs: int) -> int:
            return max(n_jobs, 2)

    return AtLeastTwo(client=dask.client, **dask.submit_kwargs)


@contextmanager
def _given_up_quietly(results: Any) -> Iterator[Any]:
    """Told of a Ctrl-C, joblib stops its workers. Merely dropped, it warns of unused results."""
    try:
        yield results
    except KeyboardInterrupt as interrupt:
        results.throw(interrupt)


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    """Processes started in here never hear Ctrl-C. This one does afterwards, and stops them."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if sys.platform == "win32" or not in_main_thread or signal.getsignal(signal.SIGINT) is None:
        yield
        return
    # Starting the tracker clears the mask, so it must come first.
    resource_tracker.ensure_running()
    heard = []
    # A child inherits the mask. The handler is for a signal that another thread takes.
    handler = signal.signal(signal.SIGINT, lambda *_: heard.append(True))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
        if heard:
            signal.raise_signal(signal.SIGINT)

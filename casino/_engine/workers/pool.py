"""Running tasks in parallel, in the same way on each of joblib's backends."""

import decimal
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from itertools import islice
from multiprocessing import resource_tracker
from typing import Any, TypeVar

import joblib
from joblib.parallel import LokyBackend, MultiprocessingBackend, get_active_backend

from casino._engine.workers.pickling import WorkerError, call_packed, pack, unpack

T = TypeVar("T")


class WorkerPool:
    """The workers that joblib's present configuration gives to a run.

    :param workers: How many are wanted, or ``None`` for as many as joblib is configured to use.
    """

    def __init__(self, workers: int | None) -> None:
        self.backend, configured = get_active_backend()
        wanted = workers or configured or self.backend.default_n_jobs
        #: How many tasks run at a time.
        self.count: int = self.backend.effective_n_jobs(wanted)
        #: Whether the backend is Dask. joblib keeps that class private, so it is told by name.
        self.is_cluster = type(self.backend).__name__ == "DaskDistributedBackend"
        # Dask answers with all of its threads, however many were asked for.
        if self.is_cluster and wanted > 0:
            self.count = min(self.count, wanted)

    def share(self, work: Callable[..., T], shares: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """Call ``work`` with each tuple of arguments in ``shares``, and yield the results in order.

        An error in a worker is raised again here.
        """
        work = partial(_in_decimal_context, decimal.getcontext().copy(), work)
        if getattr(self.backend, "supports_sharedmem", False):
            # The workers are threads, so nothing needs to be pickled.
            yield from self._run(joblib.delayed(work)(*arguments) for arguments in shares)
            return

        packed_work = pack(work)
        tasks = (joblib.delayed(call_packed)(packed_work, *arguments) for arguments in shares)
        try:
            yield from map(unpack, self._run(tasks))
        except WorkerError as error:
            # joblib gives the worker's traceback as the cause.
            raise error.original() from error.__cause__

    def _run(self, tasks: Iterator[Any]) -> Iterator[Any]:
        """Run joblib's delayed calls, and yield their results in order."""
        can_stream = self.backend.supports_return_generator
        parallel = self._make_parallel(can_stream)
        with ExitStack() as stack:
            with self._starting_workers():
                stack.enter_context(parallel)
            if can_stream:
                with self._starting_workers():
                    results = stack.enter_context(_forward_ctrl_c(parallel(tasks)))
                yield from results
            else:
                # Run a round at a time, so that progress is seen and results do not pile up.
                while one_round := list(islice(tasks, self.count)):
                    yield from parallel(one_round)

    def _make_parallel(self, can_stream: bool) -> Any:
        if self.is_cluster:
            backend = _never_local(self.backend)
            # A cluster runs all that it is handed at once, so no task can be sent early.
            tasks_sent_ahead = self.count
        else:
            backend = self.backend
            tasks_sent_ahead = 2 * self.count
        return joblib.Parallel(
            n_jobs=self.count,
            backend=backend,
            batch_size=1,
            pre_dispatch=tasks_sent_ahead,
            return_as="generator" if can_stream else "list",
        )

    def _starting_workers(self) -> AbstractContextManager[None]:
        """The context for any call in which joblib may start a process."""
        if isinstance(self.backend, LokyBackend | MultiprocessingBackend):
            return _defer_ctrl_c()
        return nullcontext()


def _in_decimal_context(context: decimal.Context, work: Callable[..., T], *arguments: Any) -> T:
    """Call ``work`` with the caller's decimal context.

    A new thread or process would otherwise round a strategy's arithmetic in the default way.
    """
    with decimal.localcontext(context):
        return work(*arguments)


def _never_local(dask_backend: Any) -> Any:
    """A copy of a Dask backend that claims at least two threads.

    If a backend reports a single thread, joblib ignores it and does the work in this process.
    """

    class AtLeastTwo(type(dask_backend)):  # type: ignore[misc]
        def effective_n_jobs(self, n_jobs: int) -> int:
            return max(n_jobs, 2)

    return AtLeastTwo(client=dask_backend.client, **dask_backend.submit_kwargs)


@contextmanager
def _forward_ctrl_c(results: Any) -> Iterator[Any]:
    """Throw a Ctrl-C into joblib's generator of results, so that joblib stops its workers.

    If the generator were only dropped, joblib would warn of unused results.
    """
    try:
        yield results
    except KeyboardInterrupt as interrupt:
        results.throw(interrupt)


@contextmanager
def _defer_ctrl_c() -> Iterator[None]:
    """Hold back Ctrl-C until the end of the block.

    A process that is started in the block never receives Ctrl-C. This process receives it
    afterwards, and stops the workers itself.
    """
    in_main_thread = threading.current_thread() is threading.main_thread()
    if sys.platform == "win32" or not in_main_thread or signal.getsignal(signal.SIGINT) is None:
        yield
        return

    was_interrupted = False

    def note_interrupt(*_: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True

    # Starting the resource tracker clears the signal mask, so it must come first.
    resource_tracker.ensure_running()
    # A child inherits the mask. The handler is for a signal that another thread receives.
    old_handler = signal.signal(signal.SIGINT, note_interrupt)
    old_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, old_mask)
        signal.signal(signal.SIGINT, old_handler)
        if was_interrupted:
            signal.raise_signal(signal.SIGINT)

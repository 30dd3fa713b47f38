"""Work with all cores."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from regelwerk.book.page import Page

T = TypeVar("T")
Item = TypeVar("Item")
Progress = Callable[[int, int], None]
"""Called with the work done and its total."""

_WORTH_FORKING = 200_000  # characters; below this, starting processes costs more than it saves
_CHUNK = 16
_MAX_WORKERS = 8
progress_display: ContextVar[Callable[[str], AbstractContextManager[Progress]] | None] = ContextVar(
    "display", default=None
)
"""For long work deep inside a command, which knows no terminal. It takes a label."""
_job: tuple[Callable[[Any], Any], Sequence[Any]]


def map_pages(
    work: Callable[[Page], T],
    pages: Sequence[Page],
    progress: Progress | None = None,
    meanwhile: Callable[[], None] | None = None,
) -> list[T]:
    """`work` for each page, in order. It may run in a forked process, so only its result comes back.

    If it does, this process spends the wait on `meanwhile`.
    """

    def in_worker(page: Page) -> T:
        result = work(page)
        page.forget_tree()
        return result

    results = []
    for result in _in_workers(in_worker, pages, _CHUNK, meanwhile) if _pays_to_fork(pages) else map(work, pages):
        results.append(result)
        if progress:
            progress(len(results), len(pages))
    return results


def map_forked(work: Callable[[Item], T], items: Sequence[Item], *, is_worth_it: bool) -> Generator[T, None, None]:
    """The same for any items. Close it to stop the work early."""
    yield from _in_workers(work, items, 1, None) if is_worth_it and _can_fork() else map(work, items)


@contextmanager
def working_ahead(work: Callable[[Item], T], items: Sequence[Item]) -> Iterator[Callable[[], list[T]]]:
    """One more process works on the items while this one goes on. Gives a function for the results since its last call.

    Any of them may never come: on one core, after an error, or because the block is left first.
    """
    if not _can_fork():
        yield list
        return
    from multiprocessing import get_context

    context = get_context("fork")
    reader, writer = context.Pipe(duplex=False)

    def arrived() -> list[T]:
        results = []
        with suppress(EOFError, OSError):
            while reader.poll():
                results.append(reader.recv())
        return results

    worker = context.Process(target=_work_ahead, args=(work, items, writer.send))
    with reader:
        with writer:
            worker.start()
        try:
            yield arrived
        finally:
            worker.terminate()
            worker.join(1)
            worker.kill()
            worker.join()


def _work_ahead(work: Callable[[Item], T], items: Sequence[Item], send: Callable[[T], None]) -> None:
    """A thread sends the results, since a full pipe blocks until it is read."""
    import signal
    from queue import Queue

    results: Queue[T] = Queue()

    def send_all() -> None:
        with suppress(OSError):
            while True:
                send(results.get())

    _start_worker()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that no half-written file of the cache is left
    progress_display.set(None)
    (sender := threading.Thread(target=send_all, daemon=True)).start()
    with suppress(Exception):  # the parent meets the same fault, and reports it
        for item in items:
            results.put(work(item))
    sender.join()


def _cores() -> int:
    return min(_MAX_WORKERS, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def _can_fork() -> bool:
    return sys.platform != "win32" and threading.active_count() == 1 and _cores() > 1


def _pays_to_fork(pages: Sequence[Page]) -> bool:
    return _can_fork() and len(pages) > _CHUNK and sum(len(page.source.text) for page in pages) > _WORTH_FORKING


def _in_workers(
    work: Callable[[Item], T], items: Sequence[Item], chunk: int, meanwhile: Callable[[], None] | None
) -> Iterator[T]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    global _job
    _job = work, items  # the workers inherit it, so neither the book nor `work` has to be sent to them
    pool = ProcessPoolExecutor(_cores(), get_context("fork"), initializer=_start_worker)
    try:
        results = pool.map(_work_on, range(len(items)), chunksize=chunk)
        if meanwhile:
            meanwhile()
        yield from results
    finally:
        pool.shutdown(cancel_futures=True)
        del _job


def _start_worker() -> None:
    """Ctrl+C is the parent's to handle. If that is killed, a worker would wait for work for ever."""
    import signal
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _work_on(index: int) -> Any:
    work, items = _job
    return work(items[index])

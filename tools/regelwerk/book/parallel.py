"""Work on many pages with all cores."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from regelwerk.book.page import Page

T = TypeVar("T")
Progress = Callable[[int, int], None]
"""Called with the pages done and their total."""

_WORTH_FORKING = 200_000  # characters; below this, starting processes costs more than it saves
_CHUNK = 16
_MAX_WORKERS = 8
_job: tuple[Callable[[Page], Any], Sequence[Page]]


def map_pages(
    work: Callable[[Page], T],
    pages: Sequence[Page],
    progress: Progress | None = None,
    meanwhile: Callable[[], None] | None = None,
) -> list[T]:
    """`work` for each page, in order. It may run in a forked process, so only its result comes back.

    If it does, this process spends the wait on `meanwhile`.
    """
    results = []
    for result in _in_workers(work, pages, meanwhile) if _pays_to_fork(pages) else map(work, pages):
        results.append(result)
        if progress:
            progress(len(results), len(pages))
    return results


def _cores() -> int:
    return min(_MAX_WORKERS, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def _pays_to_fork(pages: Sequence[Page]) -> bool:
    safe = sys.platform != "win32" and threading.active_count() == 1
    return (
        safe and _cores() > 1 and len(pages) > _CHUNK and sum(len(page.source.text) for page in pages) > _WORTH_FORKING
    )


def _in_workers(work: Callable[[Page], T], pages: Sequence[Page], meanwhile: Callable[[], None] | None) -> Iterator[T]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    global _job
    _job = work, pages  # the workers inherit it, so neither the book nor `work` has to be sent to them
    pool = ProcessPoolExecutor(_cores(), get_context("fork"), initializer=_start_worker)
    try:
        results = pool.map(_work_on, range(len(pages)), chunksize=_CHUNK)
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
    work, pages = _job
    page = pages[index]
    result = work(page)
    page.forget_tree()
    return result

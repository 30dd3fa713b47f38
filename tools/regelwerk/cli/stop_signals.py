"""Ctrl+C and SIGTERM as a request to stop, which work that has begun to write may finish first."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class Stop:
    say_finishing: Callable[[], None]
    is_asked: bool = False
    is_put_off: bool = False
    _process: int = field(default_factory=os.getpid)

    def put_off(self) -> None:
        """Until `allow`. A second signal stops at once all the same."""
        self.is_put_off = True

    def allow(self) -> None:
        self.is_put_off = False
        if self.is_asked:
            raise KeyboardInterrupt

    def on_signal(self, _number: int, _frame: object) -> None:
        if os.getpid() != self._process:  # a forked worker ends with its parent
            return
        may_wait, self.is_asked = self.is_put_off and not self.is_asked, True
        if not may_wait:
            raise KeyboardInterrupt
        self.say_finishing()


@contextmanager
def stoppable(say_finishing: Callable[[], None]) -> Iterator[Stop]:
    """Both signals arrive as KeyboardInterrupt."""
    stop = Stop(say_finishing)
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    earlier = {number: signal.signal(number, stop.on_signal) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)

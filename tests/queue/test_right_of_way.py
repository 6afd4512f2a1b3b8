"""Who gets a worker's processor. The clock moves only when a task waits."""

import math
from contextlib import ExitStack

import pytest

from sqlchord.tasks import right_of_way
from sqlchord.tasks.right_of_way import (
    EXPECTANT_SECONDS,
    LONGEST_PAUSE_SECONDS,
    LOOK_SECONDS,
    TURNS,
    Processor,
)


class Clock:
    def __init__(self, busy_share):
        self.now, self.busy_share = 0.0, busy_share

    def monotonic(self):
        return self.now

    def process_time(self):
        return self.now * self.busy_share

    def wait(self, seconds):
        self.now = math.nextafter(self.now + seconds, math.inf)


@pytest.fixture
def pause(monkeypatch):
    """How long a batch's task waits beside those that are running."""

    def measure(busy_share, batch=0, single=0, since_single=None):
        clock = Clock(busy_share)
        monkeypatch.setattr(right_of_way, "time", clock)
        processor = Processor()
        monkeypatch.setattr(processor._task_ended, "wait", clock.wait)
        with ExitStack() as running:
            for begin in [processor.turn] * batch + [processor.claim] * single:
                running.enter_context(begin())
            if since_single:
                clock.now = 1.0 - since_single
                with processor.claim():
                    pass
            clock.now = 1.0
            with processor.turn():
                return clock.now - 1.0

    return measure


def test_a_batch_keeps_a_busy_processor_busy(pause):
    assert pause(1.0, batch=TURNS - 1) == 0


@pytest.mark.parametrize("running", [{"batch": TURNS}, {"single": 1}])
def test_a_batch_gives_way_but_not_for_ever(pause, running):
    assert pause(1.0, **running) == pytest.approx(LONGEST_PAUSE_SECONDS, abs=LOOK_SECONDS * 1.1)


def test_a_batch_takes_one_turn_while_single_questions_are_coming(pause):
    assert pause(1.0, batch=1, since_single=1) >= LONGEST_PAUSE_SECONDS
    assert pause(1.0, batch=0, since_single=1) == 0
    assert pause(1.0, batch=1, since_single=EXPECTANT_SECONDS + 1) == 0


def test_tasks_that_wait_for_a_warehouse_hold_up_others_for_one_look(pause):
    assert pause(0.1, batch=12, single=2) == pytest.approx(LOOK_SECONDS)

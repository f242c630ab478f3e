"""Cutting a run into chunks, and what is said of its workers."""

from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import pytest

from cardrules.simulation._workers import chunks, duration_text, on_executor


def test_the_last_chunk_has_the_rounds_that_are_left():
    assert list(chunks(25, smallest=10, largest=100)) == [(0, 10), (1, 10), (2, 5)]


def test_a_workers_own_failure_is_a_broken_executor():
    with ThreadPoolExecutor() as executor, pytest.raises(BrokenExecutor, match="ZeroDivisionError"):
        next(on_executor(lambda chunk, rounds: 1 / 0, chunks(1, 1, 1), 1, executor))


def test_a_length_of_time_is_put_roughly():
    texts = [duration_text(seconds) for seconds in (0.2, 42, 1000, 10**9)]
    assert texts == ["a second or two", "about 42 seconds", "about 17 minutes", "about 32 years"]

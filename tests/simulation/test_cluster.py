"""A real Dask cluster on this machine, with workers in processes of their own."""

import logging
import os
import signal

import pytest
from distributed import Client, LocalCluster

from cardrules import load, simulate
from cardrules.simulation.cluster import dask_executor
from tests.core.support import run_json

PONTOON = load("pontoon")


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=logging.CRITICAL,
    ) as cluster:
        yield cluster


def test_the_command_and_a_worker_killed_midway_change_nothing(cluster):
    rounds, address = 2 * 10**7, cluster.scheduler_address
    expected = simulate(PONTOON, rounds, seed=4, workers=1)

    command = f"simulate pontoon --rounds {rounds} --seed 4 --scheduler {address}"
    assert run_json(command)["net"] == str(expected.net)

    with Client(cluster, set_as_default=False) as client:
        victims = [*client.run(os.getpid).values()][:1]

    def kill_one(so_far):
        if victims and so_far.rounds > rounds // 10:
            os.kill(victims.pop(), signal.SIGKILL)

    with dask_executor(address) as (executor, threads):
        result = simulate(
            PONTOON, rounds, seed=4, workers=threads, executor=executor, progress=kill_one
        )
    assert not victims
    assert result == expected

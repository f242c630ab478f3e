"""Real Dask clusters on this machine."""

import logging
import os
import signal

import pytest
from distributed import Client, LocalCluster

from cardrules import InputError, load, simulate
from cardrules.simulation import cluster as cluster_module
from cardrules.simulation.cluster import dask_executor
from tests.core.support import ruled, run, run_json

PONTOON = load("pontoon")


def local_cluster(**options):
    return LocalCluster(
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        silence_logs=logging.CRITICAL,
        **options,
    )


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(n_workers=2) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster, set_as_default=False) as client:
        yield client


def test_a_full_table_gives_the_same_result_on_a_cluster(cluster):
    command = "simulate blackjack --rounds 5e6 --seed 1 --spots 2 --other-players 1 --count hi-lo"
    assert run_json(f"{command} --scheduler {cluster.scheduler_address}") == run_json(command)


def test_a_worker_with_another_cardrules_or_none_is_refused(cluster, client):
    def pretend(version):
        import importlib.metadata

        def find(name):
            if version is None:
                raise importlib.metadata.PackageNotFoundError(name)
            return version

        importlib.metadata.version = find

    def stop_pretending():
        import importlib.metadata

        importlib.metadata.version = lambda name: importlib.metadata.distribution(name).version

    worker = min(client.nthreads())
    try:
        for version, message in [("0.0.1", "cardrules 0.0.1"), (None, "no usable cardrules")]:
            client.run(pretend, version, workers=[worker])
            done = run(f"simulate pontoon --scheduler {cluster.scheduler_address}")
            assert done.exit_code == 2
            assert f"The worker at {worker} has {message}" in done.stderr
    finally:
        client.run(stop_pretending, workers=[worker])


def test_the_ordinary_engine_runs_on_workers_that_lack_the_plugin(cluster, on_engine):
    game = ruled("blackjack", payout=lambda hand: 2 if hand.total == 20 else None)
    arguments = {"seed": 1, "strategy": lambda hand, upcards: "stand"}
    sent = []
    with dask_executor(cluster.scheduler_address) as (executor, _):
        submit = executor.submit
        executor.submit = lambda *job: sent.append(job[1:]) or submit(*job)
        result = on_engine(game, 3000, executor=executor, **arguments)
    assert (2, 1000) in sent
    assert result == on_engine(game, 3000, **arguments)


def test_the_command_and_a_worker_killed_midway_change_nothing(cluster, client):
    rounds = 2 * 10**7
    address = cluster.scheduler_address
    expected = simulate(PONTOON, rounds, seed=4, workers=1)

    command = f"simulate pontoon --rounds {rounds} --seed 4 --scheduler {address}"
    assert run_json(command)["net"] == str(expected.net)

    victims = [*client.run(os.getpid).values()][:1]

    def kill_one(so_far):
        if victims:
            os.kill(victims.pop(), signal.SIGKILL)

    with dask_executor(address) as (executor, threads):
        result = simulate(
            PONTOON, rounds, seed=4, workers=threads, executor=executor, progress=kill_one
        )
    assert not victims
    assert result == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lose", "note"),
    [
        (lambda cluster: cluster.close(), "the scheduler"),
        (lambda cluster: cluster.scale(0), "no workers"),
    ],
)
def test_a_lost_cluster_gives_the_result_so_far(monkeypatch, lose, note):
    monkeypatch.setattr(cluster_module, "_RESTART_SECONDS", 3)
    losses = [lose]
    with (
        local_cluster(n_workers=1, processes=False) as cluster,
        dask_executor(cluster.scheduler_address) as (executor, threads),
    ):
        result = simulate(
            PONTOON,
            10**13,
            seed=4,
            workers=threads,
            executor=executor,
            progress=lambda _: losses and losses.pop()(cluster),
        )
    assert result.interrupted
    assert note in result.notes[0]
    assert result.tally == simulate(PONTOON, result.rounds, seed=4).tally


def test_a_cluster_with_no_workers_is_refused():
    with (
        local_cluster(n_workers=0) as cluster,
        pytest.raises(InputError, match="has no workers"),
        dask_executor(cluster.scheduler_address),
    ):
        pass

import threading

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from samples import simulated
from threadpoolctl import threadpool_info, threadpool_limits

import rocwidget as rw
from rocwidget.results import resampling
from rocwidget.stats.cancellation import Cancelled, Job, running


def resampled():
    model = rw.fit(simulated(3000, [1, 0.3, 0]), "y ~ .")
    selected = rw.step(model).final
    return [
        *model.roc.auc_ci("bootstrap"),
        *model.validate("bootstrap", resamples=20).cutoffs,
        selected.validate(resamples=4).auc,
        model.varoc.test(resamples=50).p_value,
    ]


def test_any_number_of_workers_gives_the_same_numbers():
    with joblib.parallel_config(n_jobs=1):
        alone = resampled()
    before = threadpool_info()
    with joblib.parallel_config(n_jobs=3):
        assert resampled() == alone
    assert threadpool_info() == before


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_dask_cluster_gives_the_same_numbers():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        on_cluster = resampled()
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert on_cluster == resampled()


def test_the_seed_sets_the_numbers():
    curve = rw.fit(simulated(100, [1]), "y ~ .").roc
    assert curve.auc_ci("bootstrap") == curve.auc_ci("bootstrap") != curve.auc_ci("bootstrap", seed=1)


def test_a_slow_run_shows_progress_and_a_quick_one_does_not(capsys):
    def slow(_, count):
        threading.Event().wait(0.3)
        return np.zeros(count)

    resampling.resample(lambda _, count: np.zeros(count), 10, seed=0, size=1, label="Quick")
    assert capsys.readouterr().err == ""
    resampling.resample(slow, 5, seed=0, size=10**6, label="Slow", threads=False)
    assert "Slow" in capsys.readouterr().err


def test_an_interrupt_stops_the_work_and_restores_blas():
    calls, before = [], threadpool_info()

    def interrupted(*_):
        calls.append(1)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        resampling.resample(interrupted, 1000, seed=0, size=10**6, label="", threads=False)
    assert (calls, threadpool_info()) == ([1], before)


def test_background_work_can_be_cancelled():
    model = rw.fit(simulated(100, [1]), "y ~ .")
    with running(Job(is_cancelled=True)), pytest.raises(Cancelled):
        model.validate()


def test_a_job_hears_of_the_progress():
    shares = []
    with running(Job(shares.append)):
        rw.fit(simulated(1000, [1]), "y ~ .").validate("bootstrap", resamples=20)
    assert len(shares) > 1
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_overlapping_runs_in_two_threads_restore_blas():
    first_began, second_began, first_ended = (threading.Event() for _ in range(3))

    def run(began, awaited):
        def task(_, count):
            began.set()
            assert awaited.wait(30)
            return np.zeros(count)

        resampling.resample(task, 1, seed=0, size=1, label="")

    def first():
        run(first_began, second_began)
        first_ended.set()

    with threadpool_limits(2, user_api="blas"):
        before, thread = threadpool_info(), threading.Thread(target=first)
        thread.start()
        assert first_began.wait(30)
        run(second_began, first_ended)
        thread.join()
        assert threadpool_info() == before

import os

import pytest

from adhoclab.experiments.workers import pace, runner
from adhoclab.sim.errors import BadInputError

distributed = pytest.importorskip("distributed")

# Runs on each Dask worker: its own workers start quickly too.
PREPARE = """
import functools, multiprocessing, os, loky
from adhoclab.experiments.workers import supervisor
context = multiprocessing.get_context("forkserver")
context.set_forkserver_preload(preloaded)
supervisor.ProcessPoolExecutor = functools.partial(loky.ProcessPoolExecutor, context=context)
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory, quick_workers):
    """One Dask worker, which outlives many batches."""
    with (
        distributed.LocalCluster(
            host="127.0.0.1",
            n_workers=1,
            threads_per_worker=2,
            dashboard_address=None,
            local_directory=tmp_path_factory.mktemp("dask"),
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        client.run(exec, PREPARE, {"preloaded": quick_workers})
        yield client


@pytest.fixture
def address(client, lab):
    client.run(os.chdir, lab)
    return client.scheduler.address


def test_dask_plays_what_one_worker_does(lab, command, rows_of, undisturbed, address):
    (lab / "slow").touch()
    assert command("batch", "sweep.toml", "--out", "out", "--scheduler", address) == 0
    assert rows_of("out") == undisturbed
    assert len(set((lab / "started").read_text().split())) == 2


@pytest.mark.parametrize(("fault", "said"), [("exit", "worker died"), ("hang", "is slow")])
def test_an_episode_that_dies_or_hangs_fails_alone(
    lab, command, rows_of, lucky, address, monkeypatch, capsys, fault, said
):
    monkeypatch.setattr(runner, "WATCH_SECONDS", 0)
    monkeypatch.setattr(pace, "SLOW_SECONDS", 0.1)
    monkeypatch.setattr(pace, "SLOW_FACTOR", 0)
    (lab / "e.toml").write_text("timeout = 1\n" + (lab / "sweep.toml").read_text())
    (lab / fault).touch()
    assert (
        command("batch", "e.toml", "--out", "out", "--episodes", "3", "--scheduler", address) == 1
    )
    assert rows_of("out") == lucky
    assert said in capsys.readouterr().err


def test_a_running_worker_plays_an_edit(write, batch, address):
    for word in ("old", "new"):
        write("mine.py", agent=f"raise ValueError({word!r})")
        assert batch("mine:Mine", word, scheduler=address).failures["error"][0].endswith(word)


def test_a_worker_with_other_code_is_refused(lab, write, batch, client, address):
    write("mine.py", agent="return 0")
    write("there/mine.py", agent="return 1")
    client.run(os.chdir, lab / "there")
    with pytest.raises(BadInputError, match="module mine differs between this machine and a Dask"):
        batch("mine:Mine", scheduler=address)


def test_an_address_that_is_none_is_refused(lab, command, capsys):
    assert command("batch", "sweep.toml", "--out", "out", "--scheduler", "nonsense://") == 2
    assert "no Dask scheduler answers" in capsys.readouterr().err
    assert not (lab / "out").exists()

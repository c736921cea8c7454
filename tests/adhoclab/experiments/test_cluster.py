import pytest

distributed = pytest.importorskip("distributed")


def test_dask_plays_what_one_worker_does(lab, command, rows_of, undisturbed, capsys):
    (lab / "slow").touch()
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address=None,
        local_directory=lab / "dask",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        address = cluster.scheduler_address
        assert command("batch", "sweep.toml", "--out", "out", "--scheduler", address) == 0
    assert rows_of("out") == undisturbed
    assert len(set((lab / "started").read_text().split())) == 2


def test_an_address_that_is_none_is_refused(lab, command, capsys):
    assert command("batch", "sweep.toml", "--out", "out", "--scheduler", "nonsense://") == 2
    assert "no Dask scheduler answers" in capsys.readouterr().err
    assert not (lab / "out").exists()

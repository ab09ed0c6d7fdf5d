"""However runs are spread out or broken off, they come to the same results."""

import contextlib
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest

import rrl as api
from tests.commands import CORRIDOR, ROOT, SMALL, corridor, fill, rrl, start, written

SEEDS = 6


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return written(tmp_path_factory.mktemp("config"), SMALL.replace("seeds: 2", f"seeds: {SEEDS}"))


@pytest.fixture(scope="module")
def unbroken(config):
    rrl("run", config, "-o", config.parent / "out", "--jobs", 1)
    return config.parent / "out"


@pytest.fixture
def copy(unbroken, tmp_path):
    return Path(shutil.copytree(unbroken, tmp_path / "out"))


def curves(folder):
    return (folder / "curves.csv").read_bytes()


def contents(folder, pattern="*.*"):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob(pattern)}


def wait_until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)


def finished(folder):
    return len(list(folder.glob("runs/*/*/result.json")))


def test_the_folder_has_the_documented_columns(unbroken):
    header, *rows = curves(unbroken).decode().splitlines()
    sizes, steps = "leaves,nodes,stored_examples", "training_steps,environment_steps"
    assert header == f"variant,seed,step,stage,score,{sizes},{steps}"
    assert [row.split(",")[:3] for row in rows[:4]] == [["TG", "0", f"{20 * n}"] for n in range(4)]
    assert len(rows) == 2 * SEEDS * 4
    header, first, *_ = (unbroken / "runs.csv").read_text().splitlines()
    assert (
        header
        == f"variant,seed,status,score,{sizes},cpu_seconds,model,{steps},random_score,beats_random"
    )
    assert (unbroken / first.split(",")[8]).is_file()


def test_jobs_and_hash_seed_change_nothing(config, unbroken, tmp_path):
    process = start("run", config, "-o", tmp_path, "--jobs", 2, env={"PYTHONHASHSEED": "7"})
    assert process.wait() == 0, process.communicate()
    assert curves(tmp_path) == curves(unbroken)
    assert contents(tmp_path, "model.json") == contents(unbroken, "model.json")


def test_kills_lose_only_the_runs_in_flight(config, unbroken, tmp_path):
    rng = Random(0)
    for cause in (signal.SIGKILL, signal.SIGINT, signal.SIGTERM):
        before = finished(tmp_path)
        process = start("run", config, "-o", tmp_path, "--jobs", 1, start_new_session=True)
        wait_until(lambda done=before: finished(tmp_path) > done or done == 2 * SEEDS)
        time.sleep(rng.random() / 50)
        os.killpg(process.pid, cause)
        assert "Traceback" not in process.communicate()[1]
    assert (tmp_path / "runs.csv").read_text().count(",ok,") == finished(tmp_path)
    kept = contents(tmp_path, "result.json")
    rrl("run", config, "-o", tmp_path, "--jobs", 1)
    assert curves(tmp_path) == curves(unbroken)
    assert kept.items() <= contents(tmp_path, "result.json").items()


def test_shards_at_the_same_time_fill_one_folder(config, unbroken, tmp_path):
    shards = [start("run", config, "-o", tmp_path, "-j1", "--shard", f"{i}/2") for i in (1, 2)]
    for shard in shards:
        assert f"[{SEEDS}/{SEEDS}]" in shard.communicate()[1]
        assert shard.returncode == 0
    assert curves(tmp_path) == curves(unbroken)


def test_damaged_runs_and_new_seeds_are_all_that_is_run(config, unbroken, copy):
    record = copy / "runs/TG/seed-1/result.json"
    record.write_bytes(record.read_bytes()[:100])
    (copy / "runs/TG/seed-2/model.json").unlink()
    said = rrl("run", config, "-o", copy, "--seeds", SEEDS + 1, "--jobs", 1).stderr
    assert f"{2 * SEEDS - 2} of {2 * SEEDS + 2} runs are already finished" in said
    assert set(curves(copy).splitlines()) > set(curves(unbroken).splitlines())
    assert api.read_results(copy)["TG"].seeds == list(range(SEEDS + 1))


def test_variants_that_are_the_same_are_run_once(tmp_path):
    twins = {"default": {}, "spelt out": {"regressor": {"type": "TG"}}}
    config = written(tmp_path, json.dumps(corridor() | {"variants": twins}))
    assert "[1/1]" in rrl("run", config, "-o", tmp_path / "out").stderr
    assert [variant.seeds for variant in api.read_results(tmp_path / "out").variants] == [[0], [0]]


def test_a_full_disk_leaves_nothing_half_written(config, unbroken, copy):
    shutil.rmtree(copy / "runs/TRENDI")
    rrl("run", config, "-o", copy, "--shard", f"1/{2 * SEEDS}")  # finished, so it only gathers
    model_size = (unbroken / "runs/TRENDI/seed-0/model.json").stat().st_size

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (model_size - 1, model_size - 1))

    process = start("run", config, "-o", copy, "--jobs", 1, preexec_fn=limit_files)
    said = process.communicate()[1]
    assert process.returncode == 1
    assert "model.json: File too large" in said
    assert "Traceback" not in said
    assert not list((copy / "runs/TRENDI").rglob("*.*"))


def test_results_of_another_config_are_neither_mixed_in_nor_lost(config, copy):
    before = contents(copy)
    changed = ("run", config, "-o", copy, "--set", "agent.discount=0.5", "--seeds", 1, "-j1")
    assert "and is now 0.5" in rrl(*changed, status=2).stderr
    assert contents(copy) == before
    rrl(*changed, "--overwrite")
    assert api.read_results(copy)["TG"].seeds == [0]


def test_results_of_other_code_are_refused(config, copy):
    record = copy / "runs/TG/seed-0/result.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"code": "older"}))
    assert "another version" in rrl("run", config, "-o", copy, status=2).stderr


def test_a_strangers_file_is_not_overwritten(config, tmp_path):
    mine = written(tmp_path, "my own data", "curves.csv")
    assert "not ours" in rrl("run", config, "-o", tmp_path, "--overwrite", status=2).stderr
    assert mine.read_text() == "my own data"


def test_failures_are_recorded_and_the_others_go_on(tmp_path):
    faults = {fault or "sound": {"environment": {"fault": fault}} for fault in ("raise", "die", "")}
    config = corridor(flag=str(tmp_path / "repaired")) | {"variants": faults}
    command = ("run", written(tmp_path, json.dumps(config)), "-o", tmp_path / "out", "-j1")
    said = rrl(*command, status=1).stderr
    assert 'raise RuntimeError("the corridor caved in")' in said
    assert "die, seed 0 failed: its worker was killed" in said
    assert "last words" in (tmp_path / "out/runs/raise/seed-0/log.txt").read_text()
    assert [v.failed for v in api.read_results(tmp_path / "out").variants] == [[0], [0], []]
    assert "failed" in rrl("table", tmp_path / "out").stdout
    assert "score.png" in rrl("plot", tmp_path / "out", "--measure", "score").stdout
    (tmp_path / "repaired").touch()
    rrl(*command, "--shard", "1/3")
    assert [v.failed for v in api.read_results(tmp_path / "out").variants] == [[], [0], []]


@contextlib.contextmanager
def dask(*arguments, folder):
    process = subprocess.Popen(
        [sys.executable, "-m", "dask", *map(str, arguments), "--host=127.0.0.1", "--no-dashboard"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def test_a_cluster_survives_crashes_and_says_what_it_has_lost(tmp_path):
    elsewhere, flag = tmp_path / "elsewhere", tmp_path / "stalled"
    elsewhere.mkdir()
    shutil.copy(CORRIDOR, tmp_path)  # by a relative path, which means nothing to the workers
    settings = corridor(type="corridor.py:Corridor", fault="stall", flag=str(flag))
    variants = {"stalls": {}, "dies": {"environment": {"fault": "die"}}}
    config = written(tmp_path, json.dumps(settings | {"seeds": 2, "variants": variants}))
    announced = tmp_path / "scheduler.json"
    common = ("--scheduler-file", announced, "--dashboard-address=127.0.0.1:0")
    worker = ("worker", *common, "--nthreads=1", "--no-nanny")
    with dask("scheduler", *common, "--port=0", folder=elsewhere) as scheduler:
        with dask(*worker, folder=elsewhere):
            wait_until(lambda: announced.exists() and announced.read_text().endswith("}"))
            command = "run", config.name, "--cluster", json.loads(announced.read_text())["address"]
            client = start(*command, "-o", "cluster", cwd=tmp_path)
            wait_until(lambda: flag.exists() or client.poll() is not None)
        assert any("has no workers" in line for line in client.stderr)
        with dask(*worker, folder=elsewhere):
            assert client.wait(200) == 1, client.communicate()
        client = start(*command, "-o", "lost", cwd=tmp_path)
        assert any("has no workers" in line for line in client.stderr)
        scheduler.kill()
        said = client.stderr.read()
        assert (client.wait(), said.count("\n"), "no longer answers" in said) == (1, 1, True), said
    assert [each.failed for each in api.read_results(tmp_path / "cluster").variants] == [[], [0, 1]]
    local = fill(corridor() | {"seeds": 2, "variants": {"stalls": {}}}, tmp_path / "local")
    assert curves(tmp_path / "cluster") == curves(local)
    assert not list(elsewhere.iterdir())

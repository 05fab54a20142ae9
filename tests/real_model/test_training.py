import json
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

import lawbench_core as lb
from lawbench_core.env.export import export

HERE = Path(__file__).parent


@pytest.mark.timeout(600)
def test_grpo_takes_a_step_on_exported_rows(real_model, tmp_path):
    export(lb.Environment("starter", "strict", tasks="3-4"), tmp_path, "jsonl", 0, 0)
    command = [os.environ["LAWBENCH_TEST_TRAINER"], HERE / "grpo_step.py", real_model.model]
    command += [tmp_path / "train.jsonl", tmp_path / "out", HERE.parents[1], sysconfig.get_path("purelib")]
    env = {"OMP_NUM_THREADS": "1", **os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=env, check=False)
    assert done.returncode == 0, done.stderr[-3000:]
    step = json.loads(done.stdout.splitlines()[-1])
    assert step["steps"] == 1
    # A reward that TRL could not use would be logged as NaN.
    assert 0 <= step["log"]["rewards/trl_reward/mean"] <= 1

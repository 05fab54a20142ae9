"""Tests against a real model server, which `run.py` starts. The model knows no law: assert no scores."""

import os

import pytest

from lawbench_core.models.endpoint import Endpoint

URL, MODEL = os.environ.get("LAWBENCH_TEST_MODEL_URL"), os.environ.get("LAWBENCH_TEST_MODEL")
collect_ignore_glob = [] if URL and MODEL else ["*.py"]


@pytest.fixture(scope="session")
def real_model():
    return Endpoint(URL, MODEL)

import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Set before torch or numpy loads: tests run side by side, and their models are tiny.
for variable in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "1"
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"

pytest_plugins = [
    f"tests.fixtures.{name}" for name in ("encoder", "ldc", "stanza_models", "tiny", "web")
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "cuda: needs a GPU, and is skipped without one")


def pytest_runtest_call():
    # Training flushes denormals for the whole thread, and Hypothesis draws no floats then.
    if torch := sys.modules.get("torch"):
        torch.set_flush_denormal(False)


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("torch finds no GPU")


@pytest.fixture(scope="session")
def shared() -> Path:
    """Public corpora and reference outputs, which the repository may not hold."""
    folder = Path(__file__).resolve().parent.parent / "../shared"
    if not (folder / "data").is_dir():
        pytest.skip("the public corpora are not beside the checkout")
    return folder.resolve()


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """Keeps converted vector files out of the user's cache."""
    monkeypatch.setattr("amrpipe.features.glove.user_cache_path", lambda *_, **__: tmp_path)

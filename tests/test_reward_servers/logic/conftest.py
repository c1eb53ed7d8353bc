import os
from pathlib import Path

import pytest

from reward_servers.model_config import ModelsConfig
from reward_servers.models.loading import LocalModels


@pytest.fixture(scope="session")
def shipped_models():
    return LocalModels(ModelsConfig())


@pytest.fixture(scope="session")
def natlog_folder():
    if not os.environ.get("TREEWARD_TEST_DATA"):
        pytest.skip("TREEWARD_TEST_DATA does not name the folder of public data")
    return Path(os.environ["TREEWARD_TEST_DATA"]) / "natlog"

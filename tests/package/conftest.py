"""An installation outside the checkout, made from the build folder that holds the program under test."""

import os

import pytest
from helpers import ORBWEAVE
from shell import sh


@pytest.fixture(autouse=True, scope="session")
def plain_build():
    if os.environ.get("ORBWEAVE_SANITIZED"):
        pytest.skip("other programs cannot link a sanitized library")


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """It is moved after installing, so that any path that was written into it is wrong."""
    folder = tmp_path_factory.mktemp("installed")
    sh(folder, 'cmake --install "$1" --prefix "$PWD/first" && mv first moved', ORBWEAVE.parent)
    return folder / "moved"


@pytest.fixture
def installed(prefix, monkeypatch):
    """Tools find the installation."""
    monkeypatch.setenv("PATH", str(prefix / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("CMAKE_PREFIX_PATH", str(prefix))
    monkeypatch.setenv("PKG_CONFIG_PATH", str(next(prefix.rglob("pkgconfig"))))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(next(prefix.rglob("pkgconfig")).parent))
    monkeypatch.delenv("ORBWEAVE", raising=False)
    return prefix

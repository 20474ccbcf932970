import subprocess
from itertools import count

import pytest

from liois.history.git import Git
from liois.history.log import Log
from liois.history.rules import Rules


@pytest.fixture
def written(tmp_path):
    """Write commits to a new bare repository, and return its path."""
    numbers = count()

    def write(commits):
        path = tmp_path / f"répo {next(numbers)}.git"
        commits.write(path)
        return path

    return write


@pytest.fixture
def read(written):
    """Write commits, and read them back as a log."""
    return lambda commits, **rules: Log(Git(written(commits)), Rules(**rules))


@pytest.fixture(scope="session")
def git():
    """Run git in a folder, and return what it printed."""

    def run(folder, *arguments):
        done = subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True)
        return done.stdout.decode()

    return run

"""The public repositories of the history study, read from a folder of clones."""

import os
import shlex
from functools import lru_cache
from pathlib import Path

from liois.datasets.cache import DataUnavailableError, cache_folder
from liois.history.git import Git

USUAL_DATES = ("2019-01-01", "2023-01-01")
#: Each one's name on GitHub, the last commit that is read, and the two dates of the study.
MAIN = {
    "scrapy": ("scrapy/scrapy", "11079cb1c8", USUAL_DATES),
    "sphinx": ("sphinx-doc/sphinx", "e44a40eb2f", USUAL_DATES),
    "hugo": ("gohugoio/hugo", "7b5199fdef", USUAL_DATES),
    "netty": ("netty/netty", "0bb88a3e06", USUAL_DATES),
    "vue": ("vuejs/core", "e2bede9613", ("2021-01-01", "2024-01-01")),
    "orientdb": ("orientechnologies/orientdb", "a046b263e2", ("2013-12-10", "2019-01-01")),
}
# No feature, power or learner was chosen on the last four.
REPOSITORIES = MAIN | {
    "redis": ("redis/redis", "4f8cdc2a1e", USUAL_DATES),
    "tokio": ("tokio-rs/tokio", "ea91b33ca5", USUAL_DATES),
    "rubocop": ("rubocop/rubocop", "3a42c62217", USUAL_DATES),
    "pytest": ("pytest-dev/pytest", "df87db7b04", USUAL_DATES),
}


@lru_cache(maxsize=1)
def open_clone(name: str) -> Git:
    """Find a repository in ``LIOIS_CLONES``, or else in ``clones`` in the data cache."""
    folder = Path(os.environ.get("LIOIS_CLONES") or cache_folder() / "clones").expanduser()
    if not (folder / name).exists():
        commands = " && ".join(
            f"git clone --bare https://github.com/{source} {shlex.quote(str(folder / other))}"
            for other, (source, _, _) in REPOSITORIES.items()
            if not (folder / other).exists()
        )
        raise DataUnavailableError(
            f"{name} is missing. Set LIOIS_CLONES to a folder that holds it, or run: {commands}"
        )
    return Git(folder / name, head=REPOSITORIES[name][1])

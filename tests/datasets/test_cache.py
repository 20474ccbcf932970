import re
import tempfile
from http.server import SimpleHTTPRequestHandler

import pytest

from liois.datasets import CATALOGUE, RAW_TABLES, DataUnavailableError, cache_folder
from liois.datasets.bugs import NEXT_RELEASES
from liois.datasets.cache import SOURCES, fetch


@pytest.fixture
def read_only(folder, monkeypatch):
    """File modes do not bind the superuser, so the refusal is simulated as well."""

    def refuse(**_):
        raise PermissionError(13, "Permission denied")

    def lock():
        folder.mkdir(exist_ok=True)
        folder.chmod(0o555)
        monkeypatch.setattr(tempfile, "TemporaryFile", refuse)

    yield lock
    folder.chmod(0o755)


def test_every_download_is_pinned_to_a_commit_and_a_hash():
    needed = {entry.file for entry in CATALOGUE.values() if not entry.bundled}
    needed |= {f"{name}.csv" for name in RAW_TABLES}
    assert set(SOURCES) == (needed | set(NEXT_RELEASES.values())) - {"mnist7vs9.npz"}
    for source in SOURCES.values():
        assert re.match(r"https://.*/[0-9a-f]{40}/", source["url"])
        assert re.fullmatch("[0-9a-f]{64}", source["sha256"])


def test_the_environment_overrides_the_default_folder(folder, monkeypatch):
    assert cache_folder() == folder
    monkeypatch.delenv("LIOIS_DATA")
    assert "liois" in cache_folder().parts


def test_a_file_is_downloaded_once(mirror, folder):
    mirror.publish("table", b"rows")
    assert fetch("table") == fetch("table") == folder / "table"
    assert (folder / "table").read_bytes() == b"rows"
    assert mirror.requests == ["/table"]


def test_a_corrupt_copy_is_replaced(mirror):
    mirror.publish("table", b"rows")
    fetch("table").write_bytes(b"ro")
    assert fetch("table").read_bytes() == b"rows"


@pytest.mark.parametrize("fault", ["gone", "altered", "hangs up"])
def test_a_failed_download_says_what_from_where_and_to_where(mirror, folder, monkeypatch, fault):
    url = mirror.publish("table", b"rows")
    if fault == "gone":
        (mirror.root / "table").unlink()
    elif fault == "altered":
        (mirror.root / "table").write_bytes(b"other rows")
    else:
        monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", lambda _: None)
    with pytest.raises(DataUnavailableError, match="table is not in the cache") as caught:
        fetch("table")
    assert all(part in str(caught.value) for part in (url, str(folder / "table"), "LIOIS_DATA"))
    assert list(folder.iterdir()) == []


def test_a_download_is_tried_again_and_shows_its_progress(mirror, monkeypatch, capsys):
    mirror.publish("table", b"rows")
    answers = iter([lambda _: None, lambda h: h.send_error(503), SimpleHTTPRequestHandler.do_GET])
    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", lambda handler: next(answers)(handler))
    assert fetch("table").read_bytes() == b"rows"
    assert "100%" in capsys.readouterr().err


def test_a_full_read_only_cache_is_enough(mirror, read_only):
    mirror.publish("table", b"rows")
    fetch("table")
    read_only()
    assert fetch("table").read_bytes() == b"rows"
    assert len(mirror.requests) == 1


def test_a_read_only_cache_is_named_before_any_download(mirror, read_only):
    mirror.publish("table", b"rows")
    read_only()
    with pytest.raises(DataUnavailableError, match="cannot be written"):
        fetch("table")
    assert mirror.requests == []


def test_a_corrupt_copy_that_cannot_be_replaced_is_called_corrupt(mirror, read_only):
    mirror.publish("table", b"rows")
    fetch("table").write_bytes(b"ro")
    read_only()
    with pytest.raises(DataUnavailableError, match="table is corrupt"):
        fetch("table")


def test_a_file_in_place_of_the_folder_is_reported(mirror, folder):
    mirror.publish("table", b"rows")
    folder.write_text("")
    with pytest.raises(DataUnavailableError, match="cannot be written"):
        fetch("table")

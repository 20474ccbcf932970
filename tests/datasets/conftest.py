import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from liois.datasets import cache


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty cache, and no real source: a test can reach only the mirror that it starts."""
    monkeypatch.setenv("LIOIS_DATA", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "SOURCES", {})
    monkeypatch.setattr("sklearn.datasets._openml.urlopen", None)
    monkeypatch.setattr("time.sleep", lambda _: None)  # between attempts
    return tmp_path / "cache"


class Mirror:
    """A loopback web server that stands in for the download hosts."""

    def __init__(self, root):
        self.root = root
        self.sources = {}
        self.requests = []
        requests = self.requests

        class Handler(SimpleHTTPRequestHandler):
            def log_request(self, *_):
                requests.append(self.path)

            def log_error(self, *_):
                pass

        self.server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=root))
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def publish(self, file, contents):
        (self.root / file).write_bytes(contents)
        url = f"http://127.0.0.1:{self.server.server_port}/{file}"
        self.sources[file] = {"url": url, "sha256": hashlib.sha256(contents).hexdigest()}
        return url


@pytest.fixture
def mirror(folder, tmp_path, monkeypatch):
    (tmp_path / "mirror").mkdir()
    mirror = Mirror(tmp_path / "mirror")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(cache, "SOURCES", mirror.sources)
    yield mirror
    mirror.server.shutdown()
    mirror.server.server_close()

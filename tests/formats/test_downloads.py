import hashlib
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import nltk
import pytest

from swarmwsd.cli import main
from swarmwsd.formats import downloads

DEMO = Path(__file__).parents[2] / "examples/corpus"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server that offers the demo corpus as `senseval2`, and lists what was asked."""
    served, asked, sums = tmp_path / "served/senseval2", [], []
    served.mkdir(parents=True)
    for suffix in ("data.xml", "gold.key.txt"):
        content = (DEMO / f"demo.{suffix}").read_bytes()
        (served / f"senseval2.{suffix}").write_bytes(content)
        sums.append(hashlib.sha256(content).hexdigest())

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=served.parent))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setitem(downloads.BENCHMARKS, "senseval2", downloads.Benchmark(121, *sums))
    monkeypatch.setattr(downloads, "BENCHMARK_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("SWARMWSD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield served, asked
    server.shutdown()
    server.server_close()


def test_a_benchmark_downloads_once_and_is_then_known_by_name(mirror, capsys):
    _, asked = mirror
    evaluate = ["evaluate", "senseval2", "--fitness", "first-sense"]
    assert main(evaluate) == 1
    assert "swarmwsd data get senseval2" in capsys.readouterr().err
    assert not asked
    assert main(["data", "get", "Senseval2", "senseval2"]) == 0
    assert len(asked) == 2
    path = capsys.readouterr().out.splitlines()[0]
    assert main(["data", "list"]) == 0
    assert path in capsys.readouterr().out
    assert main(evaluate) == 0


def test_a_damaged_copy_is_replaced(mirror):
    path = downloads.download("senseval2")
    path.write_text("damaged")
    assert downloads.download("senseval2").read_bytes() == (DEMO / "demo.data.xml").read_bytes()


@pytest.mark.parametrize("cause", ["SHA256", "404"])
def test_a_failed_download_installs_nothing(mirror, capsys, cause):
    file = mirror[0] / "senseval2.data.xml"
    file.unlink() if cause == "404" else file.write_text("altered")
    assert main(["data", "get", "senseval2"]) == 1
    assert cause in capsys.readouterr().err
    assert downloads.locate("senseval2") is None


def test_corpora_come_through_nltk(tmp_path, monkeypatch, capsys):
    """NLTK's downloader refuses loopback addresses, so this mirror is a folder."""
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    archive, index = tmp_path / "semcor.zip", tmp_path / "index.xml"
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("semcor/README", "text")
    content = archive.read_bytes()
    index.write_text(
        f'<nltk_data><packages><package id="semcor" subdir="corpora" url="{archive.as_uri()}" '
        f'size="{len(content)}" unzipped_size="4" unzip="0" '
        f'checksum="{hashlib.md5(content).hexdigest()}" '
        f'sha256_checksum="{hashlib.sha256(content).hexdigest()}"/></packages></nltk_data>'
    )
    options = ["-o", str(tmp_path / "data"), "--mirror", index.as_uri()]
    assert main(["data", "get", "semcor", *options]) == 0
    assert Path(capsys.readouterr().out.strip()).read_bytes() == content
    assert main(["data", "get", "wordnet", *options]) == 1
    assert "wordnet-sense-index" in capsys.readouterr().err

import pytest

from tests.server.web import serve


@pytest.fixture
def pauses(monkeypatch):
    """The waits between retries, recorded and not slept."""
    waited = []
    monkeypatch.setattr("kb.download.transfer.sleep", waited.append)
    return waited


@pytest.fixture
def site(monkeypatch, tmp_path, pauses):
    """A loopback site that stands in for every download address, and an empty cache."""
    with serve() as site:
        for mirror in ("PPIKB_MAVEN_MIRROR", "PPIKB_CONDA_MIRROR", "PPIKB_DATA_MIRROR"):
            monkeypatch.setenv(mirror, site.url)
        monkeypatch.setenv("PPIKB_CACHE", str(tmp_path / "cache"))
        yield site

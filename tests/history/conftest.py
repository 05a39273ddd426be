import pytest


@pytest.fixture
def saved(tmp_path):
    """Save a text as a log, and give its path."""

    def save(text, encoding="utf-8"):
        path = tmp_path / "log.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return save

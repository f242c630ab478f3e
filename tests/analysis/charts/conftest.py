import pytest


@pytest.fixture
def file_of(tmp_path):
    """Writes text or bytes to a file, and gives its path."""

    def write(content):
        path = tmp_path / "mine.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write

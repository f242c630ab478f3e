"""Reading the small text files that users write."""

from pathlib import Path

from .errors import InputError

MAX_FILE_SIZE = 1_000_000


def read_text(path: Path) -> str:
    """A UTF-8 file's text, whatever its line endings, and with no byte-order mark."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_SIZE + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    if len(text) > MAX_FILE_SIZE:
        raise InputError(f"{path} is over the limit of {MAX_FILE_SIZE:,} characters.")
    return text

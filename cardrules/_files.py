"""Reading the small text files that users write, and writing results to files."""

import io
import os
import shutil
from pathlib import Path

from .errors import InputError

MAX_FILE_SIZE = 1_000_000
"""In characters."""

_MOST_BYTES = 4 * MAX_FILE_SIZE + 4  # Four bytes a character, and a byte-order mark.


def read_text(path: Path) -> str:
    """A UTF-8 file's text, whatever its line endings, and with no byte-order mark."""
    try:
        return _tidy(path, _read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error


def read_spreadsheet_text(path: Path) -> str:
    """As `read_text`, in the encodings that Excel saves: UTF-8, UTF-16 and Windows-1252."""
    from bs4.dammit import UnicodeDammit  # From the analysis extra.

    decoded = UnicodeDammit(_read_bytes(path), user_encodings=["utf-8", "windows-1252"])
    return _tidy(path, decoded.unicode_markup or "")


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {_cause(error)}.") from error
    if len(content) > _MOST_BYTES:
        raise _too_long(path)
    return content


def _tidy(path: Path, text: str) -> str:
    text = io.StringIO(text, newline=None).read()
    if len(text) > MAX_FILE_SIZE:
        raise _too_long(path)
    return text


def _too_long(path: Path) -> InputError:
    return InputError(f"{path} is over the limit of {MAX_FILE_SIZE:,} characters.")


def write_file(path: Path, content: bytes) -> None:
    """Write a whole file. If that fails, as on a full disk, what the file held is kept."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A device or a pipe, such as /dev/stdout.
        else:
            _replace(Path(os.path.realpath(path)), content)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot write {path}: {_cause(error)}.") from error


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".cardrules-{os.urandom(8).hex()}")
    try:
        draft.write_bytes(content)
        if path.exists():
            path.open("ab").close()  # A rename would get past a read-only file.
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)

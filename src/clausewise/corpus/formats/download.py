"""Public corpora, fetched from their official addresses."""

import hashlib
import html
import re
import shutil
import tarfile
import time
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import urlopen

from clausewise.errors import ClausewiseError
from clausewise.files import atomic_path, read_lines, write_lines
from clausewise.progress import note

ATTEMPTS = 4
_SEGMENT = re.compile(r"<seg\b[^>]*>(.*?)</seg>", re.DOTALL | re.IGNORECASE)


def download_corpus(url: str, output: Path, members: list[str], checksum: str | None) -> None:
    """Save the file as `output`, or the named members of a tar archive under it."""
    if not members:
        with atomic_path(output) as partial:
            _fetch(url, partial, checksum)
        return
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output, prefix=".partial-") as folder:
        archive = Path(folder) / "archive"
        _fetch(url, archive, checksum)
        try:
            missing = _extract(archive, set(members), output)
        except (tarfile.TarError, EOFError) as error:
            raise ClausewiseError(f"{url}: not a whole tar archive ({error})") from None
    if missing:
        raise ClausewiseError(f"{url}: the archive has no member {min(missing)}")


def _fetch(url: str, path: Path, checksum: str | None) -> None:
    for attempt in range(1, ATTEMPTS + 1):
        try:
            with urlopen(url, timeout=60) as response, open(path, "wb") as file:
                shutil.copyfileobj(response, file)
                if response.length:  # urllib ends quietly when the connection drops
                    raise IncompleteRead(b"", response.length)
            break
        except (OSError, HTTPException) as error:
            is_final = isinstance(error, HTTPError) and error.code in (400, 401, 403, 404, 410)
            if is_final or attempt == ATTEMPTS:
                raise ClausewiseError(f"{url}: cannot download ({error})") from None
            note(f"{url}: {error}; trying again")
            time.sleep(3 ** (attempt - 1))
    if checksum:
        algorithm, _, expected = checksum.partition(":")
        with open(path, "rb") as saved:
            found = hashlib.file_digest(saved, algorithm).hexdigest()
        if found != expected:
            raise ClausewiseError(f"{url}: its {algorithm} is {found}, expected {expected}")


def _extract(archive: Path, wanted: set[str], folder: Path) -> set[str]:
    """Copy out the wanted members, and return those that were not there."""
    missing = set(wanted)
    with tarfile.open(archive, "r|*") as tar:
        for member in tar:
            name = member.name.removeprefix("./")
            if name in missing and (content := tar.extractfile(member)):
                with atomic_path(folder / name) as partial:
                    with open(partial, "wb") as file:
                        shutil.copyfileobj(content, file)
                    if name.endswith(".sgm"):
                        write_lines(partial, _segments(partial))
                missing.remove(name)
    return missing


def _segments(path: Path) -> list[str]:
    """The sentences of a WMT test set, which comes as SGML."""
    segments = _SEGMENT.findall("\n".join(read_lines(path)))
    return [html.unescape(segment).replace("\n", " ").strip() for segment in segments]

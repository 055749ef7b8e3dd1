"""Public corpora, fetched from their official addresses."""

import html
import logging
import os
import re
import shutil
import tarfile
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from clausewise.cache import cache_folder
from clausewise.errors import ClausewiseError
from clausewise.files import atomic_path, read_lines, write_lines
from clausewise.progress import note

RETRIES = 2
_SEGMENT = re.compile(r"<seg\b[^>]*>(.*?)</seg>", re.DOTALL | re.IGNORECASE)


class PublicFile(NamedTuple):
    """A file that is downloaded once, into the user's cache folder."""

    name: str
    url: str
    checksum: str
    size: int
    title: str
    licence: str

    @property
    def path(self) -> Path:
        return cache_folder() / "downloads" / self.name

    @property
    def address(self) -> str:
        mirror = os.environ.get("CLAUSEWISE_MIRROR")
        return f"{mirror.rstrip('/')}/{self.name}" if mirror else self.url

    @property
    def description(self) -> str:
        return f"{self.title} ({self.size / 1e6:.0f} MB; licence: {self.licence})"

    def fetch(self) -> Path:
        from filelock import FileLock

        if not (is_there := self.path.exists()):
            note(f"Downloading {self.description}\n  from {self.address}\n  to {self.path}")
        try:
            with nullcontext() if is_there else FileLock(self.path.with_name(".lock")):
                _fetch(self.address, self.path, self.checksum)
        except ClausewiseError as error:
            state = "is not the published file" if is_there else "is missing"
            raise ClausewiseError(
                f"{self.name} {state}, and cannot be downloaded. Get it on another machine, and "
                f"save it as {self.path}\n{error}"
            ) from None
        return self.path


def download_corpus(url: str, output: Path, members: list[str], checksum: str | None) -> None:
    """Save the file as `output`, or the named members of a tar archive under it."""
    if not members:
        return _fetch(url, output, checksum)
    archive = output.with_name(f".{output.name}.archive")
    _fetch(url, archive, checksum)
    try:
        missing = _extract(archive, set(members), output)
    except (tarfile.TarError, EOFError) as error:
        raise ClausewiseError(f"{url}: not a whole tar archive ({error})") from None
    finally:
        archive.unlink()
    if missing:
        raise ClausewiseError(f"{url}: the archive has no member {min(missing)}")


def _fetch(url: str, path: Path, checksum: str | None) -> None:
    """Download the file, unless it is there and has the checksum."""
    import pooch

    partial = path.with_name(f".{path.name}.part")

    def download(url: str, output: str, _: Any) -> None:
        # Only a checksum shows that two parts are of one file.
        _append_rest(url, partial, resume=checksum is not None)
        partial.replace(output)

    pooch.get_logger().setLevel(logging.ERROR)
    files = {"registry": {path.name: checksum}, "urls": {path.name: url}}
    try:
        pooch.Pooch(path.parent, "", retry_if_failed=RETRIES, **files).fetch(
            path.name, None, download
        )
    except OSError as error:
        raise ClausewiseError(f"{url}: cannot download ({error})") from None
    except ValueError as error:
        raise ClausewiseError(f"{url}: {str(error).partition('. ')[0]}") from None
    finally:
        if partial.exists() and not (checksum and partial.stat().st_size):
            partial.unlink()


def _append_rest(url: str, partial: Path, resume: bool) -> None:
    import pooch

    with open(partial, "ab" if resume else "wb") as file:

        def start_again_if_refused(response: Any, **_: Any) -> None:
            if response.status_code in (200, 416):
                file.truncate(0)

        # A range would count the bytes of a compressed transfer.
        headers = {"Accept-Encoding": "identity"}
        if file.tell():
            headers["Range"] = f"bytes={file.tell()}-"
        hooks = {"response": start_again_if_refused}
        pooch.HTTPDownloader(headers=headers, hooks=hooks, timeout=60)(url, file, None)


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

"""What a run downloads, and how it tells the user beforehand."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from clausewise.library.english import PROPBANK
from clausewise.progress import note
from clausewise.workflow.paths import RunPaths


class Downloads:
    """The config's downloads, and English PropBank."""

    def __init__(self, paths: RunPaths) -> None:
        self._paths = paths
        named = {name: paths.downloaded_files(name) for name in paths.config.downloads}
        missing = {name: [f for f in named[name] if not Path(f).exists()] for name in named}
        # The files that are there get no rule, so nothing can refetch them.
        self.pending = {name: files for name, files in missing.items() if files}
        self.files = {quote(name, safe=""): files for name, files in named.items()}
        self.files["default-english"] = [paths.propbank]

    def receipt(self, download: str) -> str:
        """The file that says that the run's checks have passed with this download."""
        return self._paths.result(f"cache/fetched/{download}")

    def receipts(self, inputs: Iterable[str]) -> list[str]:
        wanted = set(inputs)
        return [self.receipt(name) for name, files in self.files.items() if wanted & set(files)]

    def announce(self, jobs: Iterable[Any]) -> None:
        """List what these jobs of Snakemake's will download."""
        if entries := sorted(entry for job in jobs for entry in self._entries(job)):
            note("\n".join(["To download:", *entries]))

    def _entries(self, job: Any) -> Iterator[str]:
        config, rule = self._paths.config, job.rule.name
        encoder = config.best.encoder.name
        if rule == "download_propbank":
            yield _entry(self._paths.propbank, PROPBANK.address, PROPBANK.description)
        elif rule.startswith("download_"):
            name = list(self.pending)[int(rule.removeprefix("download_")) - 1]
            download = config.downloads[name]
            facts = [f"{download.megabytes:,} MB"] if download.megabytes else []
            facts += [f"licence: {download.licence}"] if download.licence else []
            yield _entry(", ".join(self.pending[name]), download.url, "; ".join(facts))
        elif rule == "fetch_stanza":
            what = f"Stanza's models for `{job.wildcards.language}`, unless Stanza has them"
            yield _entry(what, "https://huggingface.co/stanfordnlp")
        elif rule == "fetch_encoder" and not Path(encoder).expanduser().exists():
            what = f"the encoder {encoder}, unless it is in the Hugging Face cache"
            yield _entry(what, f"https://huggingface.co/{encoder}")


def _entry(what: str, address: str, about: str = "") -> str:
    return f"  {what}\n    from {address}" + f"\n    {about}" * bool(about)

"""A Moses system, trained and tuned by Moses's own scripts, and decoded by Moses2."""

import gzip
import html
import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import groupby
from pathlib import Path

from timing import Cost, time_command

from clausewise.files import read_lines, write_lines
from clausewise.phrases.moses import escaped

TUNING_ROUNDS = 5
POP_LIMIT = 400
MAX_LENGTH = 7
KEPT_TRANSLATIONS = 100  # as binarize4moses2.perl keeps
_BAR = b" ||| "


def write_words(path: Path, sentences: Iterable[list[str]]) -> None:
    lines = (" ".join(map(escaped, words)) for words in sentences)
    write_lines(path, lines)


def read_words(path: Path) -> list[list[str]]:
    return [[html.unescape(word) for word in line.split(" ") if word] for line in read_lines(path)]


@dataclass(frozen=True)
class MosesSystem:
    """The files of one system. `train`, `dev` and `test` each end in `.f` and `.e`."""

    moses: Path
    folder: Path
    cores: int

    @property
    def config(self) -> Path:
        return self.folder / "tuned.ini"

    def train_language_model(self) -> Cost:
        arpa, programs = self.folder / "target.arpa", self.moses / "bin"
        text = self.folder / "monolingual.e"
        cost = time_command(programs / "lmplz", "-o", 5, "-S", "2G", given=text, output=arpa)
        time_command(programs / "build_binary", arpa, self.folder / "target.kenlm")
        arpa.unlink()
        return cost

    def train_tables(self) -> Cost:
        folder = self.folder
        (folder / "model").mkdir(exist_ok=True)
        return time_command(
            "perl", self.moses / "scripts/training/train-model.perl", "-first-step", 4,
            "-root-dir", folder, "-corpus", folder / "train", "-f", "f", "-e", "e",
            "-alignment-file", folder / "aligned", "-alignment", "grow-diag-final-and",
            "-reordering", "msd-bidirectional-fe", "-score-options", "--GoodTuring",
            "-lm", f"0:5:{folder / 'target.kenlm'}:8", "-cores", self.cores,
            "-sort-buffer-size", "2G", *["-parallel"] * (self.cores > 1),
        )  # fmt: skip

    def tune(self) -> None:
        """Batch MIRA on the dev set."""
        folder = self.folder
        time_command(
            "perl", self.moses / "scripts/training/mert-moses.pl", folder / "dev.f",
            folder / "dev.e", self.moses / "bin/moses2", self._binarised(),
            "--no-filter-phrase-table", "--mertdir", self.moses / "bin",
            "--working-dir", folder / "tuning", "--batch-mira", "--return-best-dev",
            "--maximum-iterations", TUNING_ROUNDS,
            "--decoder-flags", " ".join(self._search(POP_LIMIT)),
        )  # fmt: skip
        shutil.copy(folder / "tuning/moses.ini", self.config)

    def translate(self, source: Path, pop_limit: int = POP_LIMIT) -> tuple[list[list[str]], Cost]:
        """The output, and its cost without that of loading the models."""
        command = [self.moses / "bin/moses2", "-f", self.config, *self._search(pop_limit)]
        loading = time_command(*command)
        cost = time_command(*command, given=source, output=self.folder / "output")
        return read_words(self.folder / "output"), cost.without(loading)

    def _search(self, pop_limit: int) -> list[str]:
        flags = f"-search-algorithm 1 -cube-pruning-pop-limit {pop_limit} -threads {self.cores}"
        return flags.split()

    def _binarised(self) -> Path:
        """The config of Moses2's fastest layout: one probing table with the reordering scores."""
        text, binary = self.folder / "filtered", self.folder / "probing"
        with text.open("wb") as stream:
            stream.writelines(self._filtered())
        time_command(
            self.moses / "bin/CreateProbingPT", "--num-scores", 4, "--num-lex-scores", 6,
            "--log-prob", "--input-pt", text, "--output-dir", binary,
        )  # fmt: skip
        config = (self.folder / "model/moses.ini").read_text()
        config = re.sub(r"PhraseDictionaryMemory(.*path=)\S+", rf"ProbingPT\1{binary}", config)
        config = re.sub(r"(LexicalReordering .*)path=\S+", r"\1property-index=0", config)
        (self.folder / "untuned.ini").write_text(config)
        return self.folder / "untuned.ini"

    def _filtered(self) -> Iterator[bytes]:
        """The best entries of each phrase of the texts to translate, with their reordering."""
        texts = (self.folder / f"{part}.f" for part in ("dev", "test"))
        lines = b"".join(map(Path.read_bytes, texts)).splitlines()
        wanted = {
            b" ".join(words[start : start + length])
            for words in map(bytes.split, lines)
            for start in range(len(words))
            for length in range(1, MAX_LENGTH + 1)
        }
        model = self.folder / "model"
        with (
            gzip.open(model / "phrase-table.gz") as phrases,
            gzip.open(next(model.glob("reordering-table.*.gz"))) as orders,
        ):
            rows = (
                (phrase.split(_BAR), order.split(_BAR))
                for phrase, order in zip(phrases, orders, strict=True)
                if phrase[: phrase.index(_BAR)] in wanted
            )
            for _, own in groupby(rows, lambda row: row[0][0]):
                best = nlargest(KEPT_TRANSLATIONS, own, lambda row: float(row[0][2].split()[2]))
                for phrase, order in best:
                    counts = phrase[4].partition(b" |||")[0]
                    yield _BAR.join(
                        [*phrase[:4], counts, b"", b"{{LexRO %s}}\n" % order[2].strip()]
                    )

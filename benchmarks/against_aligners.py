"""Word alignment beside fast_align and eflomal: whole commands, both directions."""

import shutil
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from timing import CLAUSEWISE, Comparison, Cost, time_command

from clausewise.alignment.external import choices_from_links
from clausewise.corpus.formats.io import read_tokens
from clausewise.corpus.links import Links, read_links
from clausewise.corpus.tokens import Tokens
from clausewise.evaluation.alignment_error import score_links
from clausewise.files import write_lines
from clausewise.progress import note


def compare_aligners(options: Namespace, folder: Path) -> Iterator[Comparison]:
    gold = read_links(options.data / f"alignments/en-es.{options.gold}.links.xz")
    sides = [_side(options, language) for language in ("en", "es")]
    text = folder / "pairs.txt"
    write_lines(text, (" ".join([*s, "|||", *t]) for s, t in zip(*sides, strict=True)))
    forward, reverse = folder / "forward", folder / "reverse"

    def error_rate(links: Links) -> str:
        return f"{score_links(gold, links.select(np.arange(len(gold)))).error_rate:.1f}"

    def joined() -> str:
        """A peer is not charged for symmetrising, though we are."""
        both = read_links(forward), read_links(reverse)
        return error_rate(choices_from_links(*sides, *both).symmetrised())

    peers: dict[str, tuple[Cost | None, str]] = {}
    if program := shutil.which(options.fast_align):
        command = program, "-i", text, "-d", "-o", "-v"
        cost = time_command(*command, output=forward)
        peers["fast_align"] = cost.then(time_command(*command, "-r", output=reverse)), joined()
    else:
        note("skipped fast_align: name the program with --fast-align")
    if program := shutil.which(options.eflomal):
        cost = time_command(program, "-i", text, "-f", forward, "-r", reverse, "--overwrite")
        peers["eflomal"] = cost, joined()
    else:
        note("skipped eflomal: name eflomal-align with --eflomal")

    write_lines(folder / "warm", ["a ||| b"])
    for model in ("diagonal", "hmm"):
        time_command(*CLAUSEWISE, "align", folder / "warm", "--model", model)
        cost = time_command(*CLAUSEWISE, "align", text, "--model", model, output=folder / "ours")
        ours = error_rate(read_links(folder / "ours"))
        for peer, (their_cost, theirs) in (peers or {"": (None, "")}).items():
            work = f"align {len(sides[0]):,} pairs, `{model}`"
            yield Comparison(work, peer, cost, their_cost, f"error rate {ours} / {theirs}")


def _side(options: Namespace, language: str) -> Tokens:
    """The pairs with gold links, and then the first of the training text."""
    gold = read_tokens(options.data / f"alignments/en-es.{options.gold}.{language}.txt.xz")
    train = read_tokens(options.data / f"bitext/en-es/train.{language}.conllu.xz")
    text = Tokens.concatenate([gold, train.select(np.arange(min(options.pairs, len(train))))])
    return Tokens(text.offsets, text.words.map(lambda word: "_".join(word.lower().split())))

from dataclasses import replace

import numpy as np
import pytest

from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.roles import Frame, RoleCorpus


@pytest.fixture
def written(tmp_path):
    """Saves sentences as CoNLL-U. `zum=zu+dem` is a multiword token, and `~` a space in a form."""

    def write(name, sentences, lemmas=()):
        lines, lemmas = [], iter(lemmas)
        for sentence in sentences:
            number = 0
            for token in sentence.split():
                form, _, parts = token.replace("~", " ").partition("=")
                words = (parts or form).split("+")
                if parts:
                    lines.append(f"{number + 1}-{number + len(words)}\t{form}" + "\t_" * 8)
                for word in words:
                    head = "1\tdep" if number else "0\troot"
                    number += 1
                    lines.append(f"{number}\t{word}\t{next(lemmas, '_')}\tX\t_\t_\t{head}\t_\t_")
            lines.append("")
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def labelled(written):
    """A corpus of sentences, each with {predicate: [(head, role) or (head, role, start, end)]}."""

    def make(*sentences):
        trees = read_roles(written("trees.conllu", [text for text, _ in sentences])).trees
        frames = [
            [Frame(word, "x.01", [one[:2] for one in some]) for word, some in marks.items()]
            for _, marks in sentences
        ]
        spans = [
            np.add(one[2:], opening)
            for opening, (_, marks) in zip(trees.offsets, sentences, strict=False)
            for word in sorted(marks)
            for one in marks[word]
            if one[2:]
        ]
        corpus = RoleCorpus.from_frames(trees, frames)
        return replace(corpus, spans=np.array(spans)) if spans else corpus

    return make

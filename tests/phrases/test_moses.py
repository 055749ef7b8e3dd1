import gzip
import math
from collections import defaultdict

import pytest

from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.links import Links
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError
from clausewise.phrases.decoder.decoder import Decoder
from clausewise.phrases.inputs import Input
from clausewise.phrases.lm.arpa import read_arpa
from clausewise.phrases.lm.target_models import train_target_models
from clausewise.phrases.moses import LANGUAGE_MODEL, PHRASES, REORDERING, export_moses
from clausewise.phrases.table.scoring import TableSettings, build_table


def lines_of(path):
    return gzip.decompress(path.read_bytes()).decode().splitlines()


def test_the_files_give_the_decoders_score_by_mosess_definitions(small_models, tmp_path):
    weights = {"language_model": 1, "words": 1.5, "phrases": -0.3, "rarity": -0.7}
    weights |= {"phrase_direct": 0.6, "lexical_inverse": 0.3, "previous_monotone": 0.9}
    decoder = Decoder(*small_models, weights | {"distortion": 50})
    export_moses(decoder, tmp_path)
    tables = defaultdict(list)
    for name in (PHRASES, REORDERING):
        lines = lines_of(tmp_path / name)
        assert lines == sorted(lines)
        for source, target, scores, *_ in (line.split(" ||| ") for line in lines):
            tables[source, target] += [math.log(float(score)) for score in scores.split()]
    stated = (tmp_path / "moses.ini").read_text().partition("[weight]\n")[2].splitlines()
    theirs = {name[:-1]: [*map(float, values)] for name, *values in map(str.split, stated)}

    words = list("abcdeg")
    [[found]] = decoder.translate([[Input(words)]])
    score = (
        theirs["LM0"][0]
        * math.log(10)
        * read_arpa(tmp_path / LANGUAGE_MODEL).log10_probability(found.words)
    )
    score += theirs["PhrasePenalty0"][0] * len(found.segments)
    score -= theirs["WordPenalty0"][0] * len(found.words)
    row = theirs["TranslationModel0"] + theirs["LexicalReordering0"]
    for start, end, output in found.segments:
        values = tables[" ".join(words[start:end]), " ".join(output)]
        score += sum(weight * value for weight, value in zip(row, values, strict=True))
    assert score == pytest.approx(found.score, abs=1e-3)


def test_markup_is_escaped_and_links_are_kept(tmp_path):
    source, target = (Tokens.from_sentences([side]) for side in (["|||", "a b"], ["<s>", "it's"]))
    table = build_table(
        AlignedText(source, target, Links.from_pairs([[(0, 1), (1, 0)]])), TableSettings()
    )
    export_moses(Decoder(train_target_models(target, classes=False), table, {}), tmp_path)
    rows = [line.split(" ||| ") for line in lines_of(tmp_path / PHRASES)]
    assert ["&#124;&#124;&#124; a&#32;b", "&lt;s&gt; it&apos;s", "1-0 0-1"] in [
        [pair, output, links] for pair, output, _, links in rows
    ]
    assert read_arpa(tmp_path / LANGUAGE_MODEL).vocabulary == ["&lt;s&gt;", "it&apos;s"]


def test_orientations_are_in_mosess_order(small_models, tmp_path):
    """Its LRModel.h numbers them monotone, swap, discontinuous left, discontinuous right."""
    source, target = (Tokens.from_sentences([side.split()] * 9) for side in ("a b c", "c a b"))
    links = Links.from_pairs([[(0, 1), (1, 2), (2, 0)]] * 9)
    table = build_table(AlignedText(source, target, links), TableSettings())
    export_moses(Decoder(small_models[0], table, {"previous_jump_right": 7}), tmp_path)
    assert "LexicalReordering0= 0 0 0 7 0 0 0 0" in (tmp_path / "moses.ini").read_text()
    rows = (line.split(" ||| ") for line in lines_of(tmp_path / REORDERING))
    previous = {pair: [*map(float, scores.split()[:4])] for pair, _, scores in rows}
    assert previous["a"][2] > 0.5 < previous["c"][3]


def test_only_an_earlier_export_is_replaced(small_models, tmp_path):
    decoder = Decoder(*small_models, {})
    export_moses(decoder, tmp_path)
    export_moses(decoder.reweighted({"phrases": 7}), tmp_path)
    assert "PhrasePenalty0= 7" in (tmp_path / "moses.ini").read_text()
    (tmp_path / "moses.ini").write_text("tuned for a week")
    with pytest.raises(InputError, match="another folder"):
        export_moses(decoder, tmp_path)
    assert (tmp_path / "moses.ini").read_text() == "tuned for a week"

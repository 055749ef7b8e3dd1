import sys

import pytest

from clausewise.alignment.aligner import align
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.formats.io import read_treebank
from clausewise.corpus.links import Links
from clausewise.settings.methods import PhraseTraining
from clausewise.translation.training import Share, training_text


@pytest.fixture(scope="module")
def unlinked(demo_data):
    sides = [read_treebank(demo_data / f"bitext/en-de/dev.{side}.conllu") for side in ("de", "en")]
    return Bitext(*sides, Links.from_pairs([[]] * len(sides[0])))


@pytest.mark.parametrize("model", ["hmm", "diagonal"])
def test_changed_german_is_aligned_by_the_runs_model(unlinked, model):
    text, _ = training_text([Share.of(unlinked)], "restructured", PhraseTraining(model=model))
    expected = align(text.target, text.source, model=model).flipped()
    assert list(text.links) == list(expected)


def test_or_by_the_runs_program(unlinked, tmp_path):
    program = tmp_path / "fast_align"
    program.write_text(f"#!{sys.executable}\nimport sys\nfor _ in open(sys.argv[2]): print('0-1')")
    program.chmod(0o755)
    origin = PhraseTraining(fast_align=str(program))
    text, _ = training_text([Share.of(unlinked)], "restructured", origin)
    assert list(text.links) == [[(1, 0)]] * len(unlinked)


@pytest.mark.parametrize("version", ["restructured", "preordered-simplified-guarded"])
def test_the_users_links_go_with_their_words(demo_bitexts, version):
    bitext = demo_bitexts[0].select(range(300))
    text, _ = training_text([Share.of(bitext)], version, PhraseTraining(users_links=True))
    before = bitext.source.tokens().lowered()
    assert list(text.source) != list(before)
    for old, new, given, carried in zip(before, text.source, bitext.links, text.links, strict=True):
        unchanged = {word for word in old if old.count(word) == new.count(word)}
        assert {j for _, j in carried} == {j for _, j in given}
        assert {(old[i], j) for i, j in given if old[i] in unchanged} <= {
            (new[i], j) for i, j in carried
        }


@pytest.mark.parametrize("version", ["original", "restructured", "preordered-simplified-guarded"])
def test_a_long_bitext_keeps_every_pair_with_its_links(demo_bitexts, monkeypatch, version):
    monkeypatch.setattr("clausewise.translation.training.SHARE_PAIRS", 130)
    bitext = demo_bitexts[0].select(range(301))
    shares = Share.of(bitext).dealt()
    assert [len(share.trees) for share in shares] == [101, 100, 100]
    text, _ = training_text(shares, version, PhraseTraining(users_links=True))

    def linked_words(target, links):
        return sorted(
            (words, sorted({j for _, j in own})) for words, own in zip(target, links, strict=True)
        )

    given = linked_words(bitext.target.tokens().lowered(), bitext.links)
    assert linked_words(text.target, text.links) == given

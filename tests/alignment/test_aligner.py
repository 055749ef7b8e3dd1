import lzma

import pytest

from clausewise.alignment.aligner import align, load_aligner, train_aligner
from clausewise.corpus.formats.io import read_tokens
from clausewise.corpus.links import read_links
from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError
from clausewise.evaluation.alignment_error import score_links

each_model = pytest.mark.parametrize("model", ["hmm", "diagonal"])


@pytest.mark.parametrize(("model", "limit"), [("hmm", 2), ("diagonal", 5)])
def test_a_saved_aligner_finds_the_planted_links_of_new_pairs(planted, tmp_path, model, limit):
    aligner = train_aligner(*planted(1500)[:2], model)
    aligner.save(tmp_path / "aligner")
    source, target, truth = planted(200, seed=1)
    links = load_aligner(tmp_path / "aligner").align(source, target).symmetrised()
    assert list(links) == list(aligner.align(source, target).symmetrised())
    assert score_links(truth, links).error_rate < limit


@each_model
def test_threads_change_no_byte_of_the_model_and_no_link(planted, tmp_path, model):
    source, target, _ = planted(3500)
    results = []
    for threads in (1, 3):
        aligner = train_aligner(source, target, model, threads)
        aligner.save(tmp_path / str(threads))
        files = {path.name: path.read_bytes() for path in (tmp_path / str(threads)).iterdir()}
        results.append((files, list(aligner.align(source, target, threads).symmetrised())))
    assert results[0] == results[1]


@each_model
def test_a_pair_is_aligned_the_same_whatever_came_before_it(planted, model):
    aligner = train_aligner(*planted(300)[:2], model)
    source, target, _ = planted(40, seed=2)
    together = aligner.align(source, target).symmetrised()
    for pair in range(40):
        alone = aligner.align(source.select([pair]), target.select([pair])).symmetrised()
        assert alone[0] == together[pair]


@each_model
def test_empty_and_very_long_sentences_keep_their_place(planted, model):
    source, target, truth = planted(600)
    long = [
        [word for sentence in list(side)[:200] for word in sentence] for side in (source, target)
    ]
    assert len(long[0]) > 2000
    links = align(
        Tokens.from_sentences([[], ["a"], [], long[0], ["source1"], *source]),
        Tokens.from_sentences([[], [], ["b"], long[1], long[1], *target]),
        model=model,
    )
    assert list(links)[:3] == [[], [], []]
    right = [long[0][i][6:] == long[1][j][6:] for i, j in links[3]]
    assert sum(right) > 0.8 * len(long[0])
    assert score_links(truth, links.select(range(5, 605))).error_rate < 8


@each_model
@pytest.mark.parametrize("sides", [([], []), ([[]], [[]]), ([["a"], []], [[], ["b"]])])
def test_text_with_nothing_to_link(tmp_path, model, sides):
    source, target = map(Tokens.from_sentences, sides)
    train_aligner(source, target, model).save(tmp_path / "aligner")
    links = load_aligner(tmp_path / "aligner").align(source, target).symmetrised()
    assert list(links) == [[]] * len(source)


@each_model
def test_the_textbook_example_ignoring_case(model):
    source = Tokens.from_sentences([["Das", "Haus"], ["das", "Buch"], ["ein", "BUCH"]])
    target = Tokens.from_sentences([["the", "house"], ["The", "book"], ["a", "book"]])
    assert list(align(source, target, model=model)) == [[(0, 0), (1, 1)]] * 3


def test_new_names_and_numbers_are_linked_by_their_spelling(planted):
    aligner = train_aligner(*planted(500)[:2])
    source = Tokens.from_sentences([["source1", "source2", "Kucerova", "1,500"]])
    target = Tokens.from_sentences([["target1", "target2", "1.500", "Kučerové"]])
    assert aligner.align(source, target).symmetrised()[0] == [(0, 0), (1, 1), (2, 3), (3, 2)]


def test_refusals():
    one, two = Tokens.from_sentences([["a"]]), Tokens.from_sentences([["a"], ["b"] * 5001])
    with pytest.raises(ClausewiseError, match="1 sentences and the target has 2"):
        align(one, two)
    with pytest.raises(ClausewiseError, match="pair 2: 5,001 words"):
        align(two, two)
    with pytest.raises(ClausewiseError, match="unknown method 'union'"):
        align(one, one, method="union")
    with pytest.raises(ClausewiseError, match="unknown model 'ibm4'"):
        align(one, one, model="ibm4")


def test_the_hmm_agrees_with_people_better_than_the_diagonal_model(shared_data, tmp_path):
    sides = []
    for language in ("en", "es"):
        with lzma.open(shared_data / f"bitext/en-es/train.{language}.conllu.xz") as stream:
            trees = stream.read(8_000_000).split(b"\n\n")[:3000]
        (tmp_path / "train.conllu").write_bytes(b"\n\n".join(trees))
        dev = read_tokens(shared_data / f"alignments/en-es.dev.{language}.txt.xz")
        sides.append(Tokens.concatenate([dev, read_tokens(tmp_path / "train.conllu")]))
    gold = read_links(shared_data / "alignments/en-es.dev.links.xz")
    hmm, diagonal = (
        score_links(gold, align(*sides, model=model).select(range(len(gold)))).error_rate
        for model in ("hmm", "diagonal")
    )
    assert hmm < 20 and hmm + 8 < diagonal < 36


def test_a_long_text_is_aligned_in_parts(planted, monkeypatch):
    monkeypatch.setattr("clausewise.alignment.aligner.PART_PAIRS", 1500)
    source, target, truth = planted(2801)
    assert score_links(truth, align(source, target)).error_rate < 2

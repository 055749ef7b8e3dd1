"""Random corpora survive each layout, and other tools read what is written."""

import io
import random
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from itertools import pairwise

import conllu
import numpy as np
import pytest

import clausewise as cw
from clausewise import files
from clausewise.corpus.formats import layouts
from clausewise.corpus.formats.conll.misc_roles import with_new_trees
from clausewise.corpus.roles import Frame, Layout, RoleCorpus
from clausewise.corpus.sentence import MultiwordToken, Sentence
from clausewise.corpus.treebank import NO_HEAD, Treebank
from clausewise.library.corpora import write_batches
from clausewise.library.texts import labelled

WORDS = ["Ann", "sells", "ä", "(", ":)", "#", "*", "-", "_", '"', "1", "Y", "100%", "a|b", "中"]
ROLES = [
    "ARG0",
    "ARGM-TMP",
    "C-ARG1",
    "R-A0",
    "a|b",
    "a,b",
    "a=b",
    "a b",
    "%7C",
    "x:1",
    "f(x)",
    "Ä",
]
SENSES = ["sell.01", "go", "a.b.Frame", "a b.02", "a|b=c,d", "x.XX", "50%", "(.1"]
SUFFIXES = [".conllu", ".conllup", ".conll2009", ".conll2012", ".jsonl", ".parquet"]
HOLD_SPANS = {".conllu", ".conllup", ".conll2012", ".jsonl", ".parquet"}


def random_sentence(generator):
    size = generator.randint(4, 9)
    order, heads = generator.sample(range(size), size), [-1] * size
    for at, word in enumerate(order[1:], 1):
        heads[word] = generator.choice(order[:at])
    forms = generator.choices(WORDS, k=size)
    misc = [*"__", *generator.choices(["_", "SpaceAfter=No"], k=size - 3), "_"]
    relations = ["root" if head < 0 else "dep" for head in heads]
    tokens = [MultiwordToken(0, 1, "zum")] * generator.randint(0, 1)
    blank = ["_"] * size
    return Sentence(forms, forms, ["X"] * size, blank, blank, heads, relations, misc, tokens)


def random_corpus(seed, with_spans=False):
    """Each frame cuts its sentence into pieces: one for the predicate, some for arguments."""
    generator = random.Random(seed)
    sentences, frames, spans, start = [random_sentence(generator) for _ in range(25)], [], [], 0
    for size in map(len, sentences):
        frames.append([])
        for predicate in sorted(generator.sample(range(size), generator.randint(0, 3))):
            cuts = sorted({0, size, predicate, predicate + 1, *generator.sample(range(size), 2)})
            pieces = [p for p in pairwise(cuts) if p[0] != predicate and generator.random() < 0.6]
            arguments = [(generator.randrange(*piece), generator.choice(ROLES)) for piece in pieces]
            frames[-1].append(Frame(predicate, generator.choice(SENSES), arguments))
            spans += [(start + first, start + end) for first, end in pieces]
        start += size
    corpus = RoleCorpus.from_frames(Treebank.from_sentences(sentences), frames)
    return cw.Corpus(replace(corpus, spans=np.array(spans)) if with_spans else corpus)


def frames_of(corpus):
    return [corpus.columns.frames(sentence) for sentence in range(len(corpus))]


def written(corpus, path, to=None):
    cw.convert(corpus, path, to)
    return path


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_round_trips(tmp_path, monkeypatch, seed, suffix):
    monkeypatch.setattr(files, "BLOCK_BYTES", 1500)
    monkeypatch.setattr(layouts, "_BATCH_SENTENCES", 7)
    corpus = random_corpus(seed, with_spans=True)
    given, again = corpus.columns, cw.read(written(corpus, tmp_path / f"a{suffix}")).columns
    assert list(again.trees.tokens()) == list(given.trees.tokens())
    assert again.predicates.tolist() == given.predicates.tolist()
    assert again.argument_offsets.tolist() == given.argument_offsets.tolist()
    assert again.senses.strings() == given.senses.strings()
    assert again.roles.strings() == given.roles.strings()
    if suffix in HOLD_SPANS:
        assert again.spans.tolist() == given.spans.tolist()
    if suffix != ".conll2012":
        assert again.arguments.tolist() == given.arguments.tolist()
        assert again.trees.head.tolist() == given.trees.head.tolist()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("layout", [Layout.UP_ENGLISH, Layout.UP_FLAGGED, Layout.FINNISH])
def test_round_trips_in_a_files_own_layout(tmp_path, seed, layout):
    corpus = cw.Corpus(replace(random_corpus(seed).columns, layout=layout))
    corpus.write(tmp_path / "a.conllu")
    again = cw.read(tmp_path / "a.conllu")
    assert (again.columns.layout, frames_of(again)) == (layout, frames_of(corpus))


@pytest.mark.parametrize("to", ["up", "conllu", "conll2009", "jsonl"])
@pytest.mark.parametrize("parsed", [0, 3])
def test_sentences_may_have_no_trees_yet(tmp_path, to, parsed):
    corpus = random_corpus(0)
    trees = corpus.columns.trees
    heads = np.where(trees.sentence_of < parsed, trees.head, NO_HEAD)
    trees = replace(trees, head=heads, deprel=trees.deps)
    again = cw.read(written(cw.Corpus(replace(corpus.columns, trees=trees)), tmp_path / "a", to))
    assert frames_of(again) == frames_of(corpus)
    assert again.columns.trees.head.tolist() == heads.tolist()


@pytest.mark.parametrize("to", ["conllu", "jsonl"])
def test_bare_spans_stay_bare(tmp_path, to):
    first = written(random_corpus(0, with_spans=True), tmp_path / "a.conll2012")
    between = written(first, tmp_path / "b", to)
    assert cw.read(between).columns.guessed_heads
    again = written(between, tmp_path / "c.conll2012")
    assert frames_of(cw.read(again)) == frames_of(cw.read(first))
    assert cw.read(again).columns.spans.tolist() == cw.read(first).columns.spans.tolist()


def test_a_stated_head_stays_though_it_opens_its_span(saved):
    argument = '{"head": 0, "role": "A0", "start": 0, "end": 2}'
    frame = f'{{"predicate": 2, "sense": "go", "arguments": [{argument}]}}'
    stated = cw.read(saved(f'{{"words": ["men", "there", "go"], "frames": [{frame}]}}\n'))
    both = stated + cw.read(saved("old - (A0*\nmen - *)\ngo go (V*)\n", "spans"))
    trees = replace(both.columns.trees, head=np.array([1, 2, -1] * 2, np.int32))
    assert with_new_trees(both.columns, trees).arguments.tolist() == [0, 4]


def validator_errors(path):
    from udtools import Validator

    report = io.StringIO()
    state = Validator(lang="ud", level=2, output=report).validate_files([str(path)])
    return "" if state.passed() else report.getvalue()


@pytest.mark.parametrize("seed", range(3))
def test_ten_columns_pass_the_validator(tmp_path, seed):
    first = cw.read(written(random_corpus(seed, with_spans=True), tmp_path / "a.conllu"))
    assert not validator_errors(tmp_path / "a.conllu")
    assert not validator_errors(written(first + first, tmp_path / "same-ids.conllu"))


def test_spacing_follows_a_stated_text(tmp_path, saved):
    rows = (
        "1-2\tzum"
        + "\t_" * 8
        + "\n"
        + "".join(
            f"{n}\t{form}\t_\tX\t_\t_\t{int(n > 1)}\t{'dep' if n > 1 else 'root'}\t_\t_\n"
            for n, form in enumerate(["zu", "dem", "!", "Ja", "."], 1)
        )
    )
    text = f"# text = zum! Ja.\n{rows}\n# text = Other words\n{rows}\n"
    path = written(saved(text), tmp_path / "out.conllu")
    assert not validator_errors(path)
    assert cw.read(path).columns.trees.texts() == ["zum! Ja.", "zum ! Ja ."]
    assert "# text_original = Other words" in path.read_text()


def through_conllu(path):
    return "".join(sentence.serialize() for sentence in conllu.parse(path.read_text()))


def through_udapi(path):
    from udapi import Document

    document = Document(str(path))
    for node in document.nodes:
        node.misc["Seen"] = "Yes"  # or it never takes MISC apart
    return document.to_conllu_string()


def through_stanza(path):
    if not find_spec("stanza"):
        pytest.skip("needs the `stanza` extra")
    # Apart, since Stanza fixes its address at import, and other tests must set that first.
    script = (
        "import sys; from stanza.utils.conll import CoNLL; "
        "sys.stdout.buffer.write(f'{CoNLL.conll2doc(sys.argv[1]):C}'.encode())"
    )
    return subprocess.check_output([sys.executable, "-c", script, path]).decode() + "\n\n"


@pytest.mark.parametrize("tool", [through_conllu, through_udapi, through_stanza])
def test_roles_come_through_other_tools(tmp_path, saved, tool):
    corpus = random_corpus(0, with_spans=True)
    again = cw.read(saved(tool(written(corpus, tmp_path / "a.conllu"))))
    assert frames_of(again) == frames_of(corpus)
    assert again.columns.spans.tolist() == corpus.columns.spans.tolist()


def gold_columns(path):
    """What INCEpTION takes of CoNLL-2009. It has no comments, and any cell but `_` is a role."""
    for block in path.read_text().strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        assert [int(row[0]) for row in rows] == list(range(1, len(rows) + 1))
        predicates = [word for word, row in enumerate(rows) if row[13] != "_"]
        frames = [
            (word, rows[word][13], [(w, row[at]) for w, row in enumerate(rows) if row[at] != "_"])
            for at, word in enumerate(predicates, 14)
        ]
        yield [(row[2], row[4], int(row[8]) - 1, row[10]) for row in rows], frames


def test_conll2009_has_its_gold_columns(tmp_path, saved):
    corpus = random_corpus(1)
    trees, frames = zip(*gold_columns(written(corpus, tmp_path / "a.conll2009")), strict=True)
    assert list(frames) == frames_of(corpus)
    assert list(trees) == [
        list(zip(s.lemmas, s.upos, s.heads, s.deprels, strict=True)) for s in corpus.columns.trees
    ]
    predicted = saved("1\tGo\t_\tgo\t_\tVB\t_\t_\t_\t0\t_\tROOT\tY\t_\t_\n", "predicted")
    assert list(gold_columns(written(predicted, tmp_path / "b", "conll2009"))) == [
        ([("go", "VB", -1, "ROOT")], [(0, "go", [])])
    ]


TWO = (
    "# sent_id = a\n"
    "1\tAnn\tAnn\tPROPN\t_\t_\t2\tnsubj\t_\t_\t_\tA0\n"
    "2\tsells\tsell\tVERB\t_\t_\t0\troot\t_\t_\tsell.01\tV\n"
    "3\told\told\tADJ\t_\t_\t4\tamod\t_\t_\t_\t_\n"
    "4\tbread\tbread\tNOUN\t_\t_\t2\tobj\t_\t_\t_\tA1\n\n"
) * 2


@pytest.mark.parametrize(
    ("name", "to", "layout"),
    [
        ("a.conllu", None, Layout.UP_ENGLISH),
        ("a.conllu.gz", "conllu", Layout.MISC),
        ("a.conllu", "up", Layout.UP_ENGLISH),
        ("a.conllup", None, Layout.PLUS),
        ("a.CONLL09", None, Layout.CONLL2009),
        ("a.jsonl.conll2012.xz", None, Layout.CONLL2012),
        ("a.props", None, Layout.PROPS),
        ("a.jsonl", None, Layout.JSONL),
        ("a.txt", "conll2009", Layout.CONLL2009),
        ("a", None, Layout.UP_ENGLISH),
    ],
)
def test_the_suffix_chooses_the_layout(saved, tmp_path, name, to, layout):
    cw.read(saved(TWO)).write(tmp_path / name, to=to)
    assert cw.read(tmp_path / name).columns.layout == layout


def test_a_conllu_file_never_holds_another_kind_of_layout(saved, tmp_path):
    cw.read(written(saved(TWO), tmp_path / "a.conll2009")).write(tmp_path / "b.conllu")
    assert not validator_errors(tmp_path / "b.conllu")


@pytest.mark.parametrize(
    ("name", "to"),
    [("a.conllu", "jsonl"), ("a.jsonl.gz", "up"), ("a.conll2009", "conll2012"), ("a.csv", None)],
)
def test_a_suffix_at_odds_is_refused_before_any_work(tmp_path, name, to):
    with pytest.raises(cw.InputError, match=name):
        write_batches(tmp_path / name, map(pytest.fail, ["the work began"]), to)
    assert not list(tmp_path.iterdir())


def test_the_command(clausewise, saved):
    result = clausewise("roles", "convert", "-", "--to", "conllu", stdin=TWO)
    assert "\tSrlRole=2:A0\n" in result.stdout and "\tSrlSense=sell.01\n" in result.stdout
    assert not result.stderr
    assert "--to LAYOUT" in clausewise("roles", "convert", saved(TWO)).stderr


def test_what_a_layout_cannot_hold_is_told(saved, tmp_path, capsys):
    corpus = cw.read(saved(TWO)).with_role(0, 1, 1, "SELF").with_role(1, 1, 3, "V", span=(2, 4))
    for to, losses in {
        "conll2009": ["comments (2)", "spans (2)", "roles whose name is `V`"],
        "conll2012": ["trees with their lemmas (2)", "roles on their own predicate (1)"],
    }.items():
        corpus.write(tmp_path / to, to=to)
        told = capsys.readouterr().err
        assert [loss for loss in losses if loss not in told] == []
    corpus.write(tmp_path / "all", to="conllu")
    assert not capsys.readouterr().err
    assert frames_of(cw.read(tmp_path / "all")) == frames_of(corpus)


def test_joining_corpora_of_different_layouts(saved, tmp_path):
    spans = saved("Bo - (A0*\nhimself - *)\nsleeps sleep (V*)\n", "spans")
    functors = saved("1\tJa\tja\tX\t_\t_\t0\troot\t_\t_\n\n" + (
        "1\tOn\ton\tPRON\t_\t_\t2\tnsubj\t_\tFunctor=2:ACT\n"
        "2\tspí\tspát\tVERB\t_\t_\t0\troot\t_\tFunctor=0:PRED\n"
    ), "functors")  # fmt: skip
    parts = [cw.read(path) for path in (saved(TWO), spans, functors)]
    both = cw.join(parts[0], [spans, functors])
    expected = [frames for part in parts for frames in frames_of(part)]
    assert frames_of(both) == frames_of(parts[0] + parts[1] + parts[2]) == expected
    both.write(tmp_path / "both.conllu")
    again = cw.read(tmp_path / "both.conllu")
    assert frames_of(again) == expected
    assert np.diff(again.columns.spans).ravel().tolist() == [1, 2, 1, 2, 2, 1]
    assert again.columns.headless.tolist() == [False] * 4 + [True, False]
    assert len(labelled(again)) == 4  # "Ja" was never annotated
    with pytest.raises(cw.InputError, match="also an input"):
        both.write(spans)


@pytest.mark.parametrize("seed", range(4))
def test_edits_agree_with_a_dictionary(seed):
    generator, start = random.Random(seed), random_corpus(seed, with_spans=seed % 2)
    corpus, before = start, frames_of(start)
    truth = [{f.predicate: (f.sense, dict(f.arguments)) for f in frames} for frames in before]
    for _ in range(80):
        sentence, (word, other) = generator.randrange(3), generator.choices(range(4), k=2)
        frames, label = truth[sentence], generator.choice(ROLES)
        if word not in frames or generator.random() < 0.1:
            corpus = corpus.with_predicate(sentence, word, label)
            frames[word] = (label, frames.get(word, ("", {}))[1])
        elif generator.random() < 0.1:
            corpus = corpus.without_predicate(sentence, word)
            del frames[word]
        elif other in frames[word][1] and generator.random() < 0.5:
            corpus = corpus.without_role(sentence, word, other)
            del frames[word][1][other]
        else:
            corpus = corpus.with_role(sentence, word, other, label)
            frames[word][1][other] = label
    assert frames_of(corpus) == [
        [(word, sense, sorted(roles.items())) for word, (sense, roles) in sorted(frames.items())]
        for frames in truth
    ]
    assert frames_of(start) == before
    if (spans := corpus.columns.spans) is not None:
        heads = corpus.columns.arguments
        assert ((spans[:, 0] <= heads) & (heads < spans[:, 1])).all()


def test_an_edited_role_has_no_confidence(saved):
    corpus = cw.Corpus(cw.read(saved(TWO)).columns, np.array([0.1, 0.2, 0.3, 0.4]))
    edited = corpus.with_role(1, 1, 0, "A2").without_role(0, 1, 0)
    assert edited.roles().confidence.fillna(-1).tolist() == [0.2, -1, 0.4]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda corpus: corpus.with_role(0, 0, 1, "A0"), "not a predicate"),
        (lambda corpus: corpus.with_role(0, 1, 4, "A0"), "no word 4"),
        (lambda corpus: corpus.with_role(0, 1, 0, "A0", span=(2, 4)), "does not hold"),
        (lambda corpus: corpus.with_predicate(2, 1, "a.01"), "no sentence 2"),
        (lambda corpus: corpus.with_predicate(0, 1, "a\tb"), "cannot be the name"),
        (lambda corpus: corpus.without_role(0, 1, 2), "has no role"),
    ],
)
def test_an_impossible_edit_is_refused(saved, edit, cause):
    with pytest.raises(cw.ClausewiseError, match=cause):
        edit(cw.read(saved(TWO)))

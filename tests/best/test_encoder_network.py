from dataclasses import replace
from itertools import product

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the `encoder` extra")

from torch.utils._python_dispatch import TorchDispatchMode  # noqa: E402
from torch.utils._pytree import tree_leaves  # noqa: E402

from clausewise.corpus.column import Column  # noqa: E402
from clausewise.corpus.spans import argument_spans  # noqa: E402
from clausewise.roles.best.encoder.exemplars import SensePrototypes  # noqa: E402
from clausewise.roles.best.encoder.fitting import Schedule, _Lesson  # noqa: E402
from clausewise.roles.best.encoder.inference import Reader  # noqa: E402
from clausewise.roles.best.encoder.inputs import EncodedText  # noqa: E402
from clausewise.roles.best.encoder.network import Network, _kinship  # noqa: E402
from clausewise.roles.best.encoder.spans import best_edges  # noqa: E402
from clausewise.roles.labeller.frames import Frames  # noqa: E402
from clausewise.roles.labeller.senses import SenseOptions  # noqa: E402
from clausewise.roles.labeller.words import Words  # noqa: E402


class Spelling:
    """An encoder whose vector counts a word's vowels, and which records what it is asked."""

    def __init__(self):
        self.asked = []

    def vectors(self, sentences):
        self.asked += sentences.words.strings()
        counts = [[word.count(x) for x in "aeiou"] for word in sentences.words.strings()]
        return np.array(counts, np.float16)


@pytest.fixture
def reader():
    torch.manual_seed(0)
    network = Network(5, ["A", "B", "C"]).eval()
    network.scaling[0] = 0
    return Reader(Spelling(), network)


def every_word(trees):
    return Frames.of_words(Words(trees), np.arange(len(trees.head)))


@pytest.mark.parametrize("seed", range(30))
def test_spans_are_the_best_that_do_not_overlap(seed):
    random, length = np.random.default_rng(seed), 7
    predicate, heads = int(random.integers(length)), random.permutation(length)[:3].tolist()
    scores = random.normal(size=(3, 2, length))

    def is_allowed(spans):
        words = [word for first, last in spans for word in range(first, last + 1)]
        return len(set(words)) == len(words) and (predicate in heads or predicate not in words)

    options = product(*(product(range(head + 1), range(head, length)) for head in heads))
    best = max(
        filter(is_allowed, options),
        key=lambda spans: sum(scores[at, [0, 1], span].sum() for at, span in enumerate(spans)),
    )
    assert best_edges(predicate, heads, scores).tolist() == list(map(list, best))


def test_a_certain_parse_gives_the_kinship_of_its_tree():
    heads = torch.tensor([[1, 1, 1, 2, 3, 0]])  # 1 is the root, and the last place is padding
    kinship = _kinship(100 * torch.eye(6)[heads], torch.arange(6)[None] < 5)[0].round()
    found = [{tuple(pair) for pair in kinship[:, :, kind].nonzero().tolist()} for kind in range(5)]
    children, grandchildren = {(1, 0), (1, 2), (2, 3), (3, 4)}, {(1, 3), (2, 4)}
    siblings = {(0, 2), (2, 0), (0, 0), (2, 2), (3, 3), (4, 4)}
    upwards = [{pair[::-1] for pair in pairs} for pairs in (children, grandchildren)]
    assert found == [children, grandchildren, siblings, *upwards]


def test_a_sentence_is_read_alike_beside_a_longer_one(reader, parsed):
    short = "she/PRON/2/nsubj reads/VERB/0/root"
    long = "a/DET/2/det tutor/NOUN/3/nsubj quotes/VERB/0/root aloud/ADV/3/advmod"
    alone, _ = reader.roles(every_word(parsed(short)))
    beside, _ = reader.roles(every_word(parsed(long, short)))
    assert beside[4:] == pytest.approx(alone, abs=1e-4)


def test_only_the_sentences_in_use_are_encoded_and_only_once(reader, parsed):
    words = Words(parsed("skipped/X/0/root", "hy\u00adphen/X/0/root"))
    frames = Frames.of_words(words, np.array([1]))
    reader.argument_odds(frames)
    reader.roles(frames)
    assert reader.encoder.asked == ["hyphen"]


def test_the_stages_share_one_reading_of_a_sentence(reader, parsed):
    texts = "she/PRON/2/nsubj reads/VERB/0/root", "a/DET/2/det tutor/NOUN/0/root idles/X/2/dep"
    frames, sentences = every_word(parsed(*texts)), []
    reader.network.projection.register_forward_hook(lambda *call: sentences.append(len(call[2])))
    reader.predicate_odds(frames)
    second, _ = reader.roles(frames.select(np.arange(2)))
    assert sentences == [2]
    assert second == pytest.approx(reader.roles(every_word(parsed(texts[0])))[0], abs=1e-4)


class OneDevice(TorchDispatchMode):
    """Refuses what a GPU would: an operation on tensors of two devices."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        tensors = [one for one in tree_leaves((args, kwargs)) if torch.is_tensor(one) and one.ndim]
        assert len({one.device for one in tensors}) <= 1, operation
        return operation(*args, **(kwargs or {}))


def test_training_keeps_every_tensor_on_the_networks_device(corpora, monkeypatch):
    # The device "meta" stands in for a GPU. Its tensors have no values, which `unique` needs.
    monkeypatch.setattr(torch.Tensor, "unique", lambda places, **_: (places, places))
    corpus = corpora["de.dev"].select(np.arange(3))
    corpus = replace(corpus, spans=argument_spans(corpus))
    gold, labels = Frames.of(corpus), corpus.roles.vocabulary
    network = Network(5, ["A"]).to("meta").for_roles(labels).train()
    batch = EncodedText.whole(Spelling(), gold.words).batch(np.arange(3), network.scaling)
    with OneDevice():
        _Lesson(corpus, gold, labels).loss(network, batch, Schedule(1, 1, 1, 1, 0.5)).backward()
    assert {weights.grad.device.type for weights in network.parameters()} == {"meta"}


def test_a_role_keeps_its_weights_under_its_own_name(reader):
    states, old = torch.randn(4, 256), reader.network
    scores = old.for_roles(["C", "new", "A"]).role_scores(states)
    assert torch.allclose(scores[:, [2, 0]], old.role_scores(states)[:, [0, 2]], atol=1e-6)
    assert not scores[:, 1].any()


def test_a_predicate_takes_the_sense_of_those_like_it_and_a_new_sense_keeps_its_chance(
    reader, parsed
):
    seen = every_word(parsed("aa/VERB/0/root", "oo/VERB/0/root"))
    gold = Frames(
        seen.words, seen.predicates, Column.from_strings("xy"), seen.offsets, seen.arguments
    )
    prototypes = SensePrototypes.train(reader, gold, {"verb": ["x", "y"]})
    new = every_word(parsed("ooa/VERB/0/root", "aao/VERB/0/root"))
    chances = np.log([0.5, 0.3, 0.2] * 2)
    options = SenseOptions(np.array([0, 3, 6]), Column.from_strings("xyzxyz"), chances)
    revised = prototypes.revised(new.words, new.predicates, options)
    assert revised.best.strings() == ["y", "x"]
    assert np.exp(revised.scores) == pytest.approx([0, 0.8, 0.2, 0.8, 0, 0.2], abs=0.01)

import math
from dataclasses import replace

import numpy as np
import pytest

from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.links import Links
from clausewise.corpus.tokens import Tokens
from clausewise.phrases.decoder.decoder import Decoder, SearchSettings
from clausewise.phrases.decoder.options import COUNT_FEATURES, OUTPUT_WORD, collect
from clausewise.phrases.decoder.problem import CONTEXT_FEATURES
from clausewise.phrases.inputs import Demand, Guard, Hint, Input, Option, joined
from clausewise.phrases.table.scoring import TableSettings, build_table

WEIGHTS = {
    "language_model": 1.0,
    "distortion": 0.2,
    "precedence": 1.0,
    "words": 1.5,
    "phrases": -0.3,
    "phrase_direct": 0.6,
    "lexical_inverse": 0.3,
}
REORDERING = {name: 0.1 * rank for rank, name in enumerate(CONTEXT_FEATURES[5:], 1)}
EXHAUSTIVE = {"pop_limit": 5000, "beam": 1e9}


def every_translation(english, table, source, weights, limit):
    """The best score of each output, by trying every derivation."""
    names = [*COUNT_FEATURES, *table.feature_names]
    options, _ = collect(table, source, {name: column for column, name in enumerate(names)})
    own = options.features @ np.array([weights.get(name, 0) for name in names])
    turns = options.orientations * np.array([weights.get(n, 0) for n in CONTEXT_FEATURES[5:]])
    spans, size, best = options.spans.tolist(), len(source.words), {}

    def extend(covered, last, words, score):
        if len(covered) == size:
            score += turns[last, 4] + math.log(10) * english.words.log10_probability(words)
            best[words] = max(best.get(words, -np.inf), score)
            return
        gap = min(set(range(size)) - covered)
        last_start, last_end = spans[last][:2] if covered else (0, 0)
        for row, (start, end, first, stop) in enumerate(spans):
            span, jump = set(range(start, end)), abs(start - last_end)
            if span & covered or any(gap < wall < end for wall in source.walls):
                continue
            if start > gap and max(jump, end - gap) > limit:
                continue
            if start >= last_end:
                kind = 0 if set(range(last_end, start)) <= covered else 2
            else:
                kind = 1 if set(range(end, last_start)) <= covered else 3
            step = own[row] - weights["distortion"] * jump + turns[row, kind]
            step += turns[last, 4 + kind] if covered else 0
            step += sum(source.precedence[i, j] for i in span for j in set(range(start)) - covered)
            output = [table.target_vocabulary[w] for w in options.tokens[first:stop, OUTPUT_WORD]]
            extend(covered | span, row, (*words, *output), score + step)

    extend(set(), None, (), 0.0)
    return best


def random_input(seed):
    generator = np.random.default_rng(seed)
    words = generator.choice(list("abcdefgh"), 5).tolist()
    return Input(words, [[], [2]][seed % 2], precedence=generator.normal(0, 0.5, (5, 5)))


@pytest.mark.parametrize("seed", range(6))
def test_n_best_list_matches_exhaustive_search(small_models, seed):
    source, limit = random_input(seed), [3, 6, 0][seed % 3]
    truth = every_translation(*small_models, source, WEIGHTS, limit)
    decoder = Decoder(*small_models, WEIGHTS, SearchSettings(**EXHAUSTIVE, distortion_limit=limit))
    [found] = decoder.translate([[source]], n_best=15)
    assert [t.score for t in found] == pytest.approx(sorted(truth.values())[:-16:-1], abs=1e-3)
    assert [t.score for t in found] == pytest.approx(
        [truth[tuple(t.words)] for t in found], abs=1e-3
    )


def test_search_with_lexicalised_reordering_is_nearly_exact(small_models):
    """Recombination ignores the last phrase's reordering scores, so a few searches may miss."""
    weights = WEIGHTS | REORDERING
    decoder = Decoder(*small_models, weights, SearchSettings(**EXHAUSTIVE, distortion_limit=4))
    losses = [
        max(every_translation(*small_models, source, weights, 4).values())
        - decoder.translate([[source]], n_best=10)[0][0].score
        for source in map(random_input, range(8))
    ]
    assert min(losses) > -1e-3
    assert sum(abs(loss) < 1e-3 for loss in losses) >= 7


@pytest.fixture
def decoder(small_models):
    weights = WEIGHTS | REORDERING | {"class_model": 0.2}
    return Decoder(*small_models, weights | {"trust": 100.0, "hint": 100.0}, SearchSettings(50))


def best(decoder, *inputs):
    return decoder.translate([inputs])[0][0]


def test_forced_options_and_walls_fix_the_output(decoder):
    options = [Option(0, 2, ["there", "is"], forced=True), Option(2, 3, [], forced=True)]
    assert best(decoder, Input(["a", "b", "c", "Zug"], [2, 3], options)).words == [
        "there",
        "is",
        "Zug",
    ]


def test_a_forced_span_may_be_longer_than_the_coverage_window(decoder):
    source = Input(["a"] * 102, options=[Option(1, 101, ["long"], forced=True)])
    assert [segment[:2] for segment in best(decoder, source).segments] == [
        (0, 1),
        (1, 101),
        (101, 102),
    ]


def test_competing_options_win_only_on_their_features(decoder):
    def words(trust):
        return best(
            decoder, Input(["a"], options=[Option(0, 1, ["rival"], {"trust": trust})])
        ).words

    assert words(1) == ["rival"] != words(-1)


def test_a_hint_rewards_phrases_with_its_word(decoder):
    second = decoder.translate([[Input(["c"])]], n_best=2)[0][1]
    hinted = best(decoder, Input(["c"], hints=[Hint(0, second.words[-1], 1.0)]))
    assert (hinted.words, hinted.features["hint"]) == (second.words, 1)


def test_alternatives_share_one_list_without_repeats(decoder):
    plain, trusted = Input(["a", "b"]), Input(["a", "b"], features={"trust": 1}, note="this")
    [found] = decoder.translate([[plain, trusted]], n_best=50)
    assert {translation.source.note for translation in found} == {"this"}
    assert len({tuple(translation.words) for translation in found}) == len(found) > 1


def test_a_fragment_has_no_sentence_boundaries(decoder):
    found = best(decoder, Input(["x"], options=[Option(0, 1, ["aa"], forced=True)], fragment=True))
    unigram = decoder.target.words.step(-1, "aa")[0] * math.log(10)
    assert found.features["language_model"] == pytest.approx(unigram)


def test_empty_awkward_and_long_inputs(decoder):
    awkward = ["<s>", "|||", "a b", "_", "NA"]
    assert best(decoder, Input([])).words == []
    assert sorted(best(decoder, Input(awkward)).words) == sorted(awkward)
    segments = best(decoder, Input(list("abcdefgh") * 250)).segments
    assert sorted(p for start, end, _ in segments for p in range(start, end)) == list(range(2000))


@pytest.mark.parametrize(
    "source",
    [
        Input(["a"], options=[Option(0, 2, ["x"])]),
        Input(["a"], walls=[5]),
        Input(["a", "b"], precedence=np.zeros((1, 1))),
        Input(["a", "b"], walls=[1], options=[Option(0, 2, ["x"], forced=True)]),
    ],
)
def test_an_impossible_input_is_refused(decoder, source):
    with pytest.raises(ValueError, match=r"input|word"):
        best(decoder, source)


def test_threads_and_batching_change_nothing(decoder, noisy_text):
    sentences = [[Input(words)] for words in noisy_text.source]
    together = decoder.translate(sentences, n_best=3, threads=2)
    assert together == [decoder.translate([sentence], n_best=3)[0] for sentence in sentences]


def test_demands_and_guards_keep_the_best_translation_that_obeys_them(small_models):
    decoder = Decoder(*small_models, WEIGHTS, SearchSettings(**EXHAUSTIVE))
    words, guarded = ["a", "c", "e"], frozenset({"the", "aa"})
    source = Input(words, demands=[Demand(1, frozenset({"dd"}))], guards=[Guard(guarded, [2])])

    def obeys(found):
        return all(
            (not start <= 1 < end or "dd" in output) and (end == 3 or guarded.isdisjoint(output))
            for start, end, output in found.segments
        )

    [free] = decoder.translate([[Input(words)]], n_best=500)
    ruled = best(decoder, source)
    assert not obeys(free[0])
    assert (ruled.words, ruled.features["violations"]) == (next(filter(obeys, free)).words, 0)


def test_a_rule_that_cannot_be_kept_is_counted_and_a_forced_option_is_exempt(decoder):
    rules = {"demands": [Demand(0, frozenset({"absent"}))], "guards": [Guard(frozenset({"new"}))]}
    found = best(decoder, Input(["a", "b"], options=[Option(1, 2, ["new"], forced=True)], **rules))
    assert "new" in found.words
    assert found.features["violations"] == 1


def test_links_inside_phrases_and_the_demand_for_one(small_models):
    source, target = ["x", "y", "z"], ["zz", "the", "xx"]
    sides = (Tokens.from_sentences([["w", *side]]) for side in (source, target))
    text = AlignedText(*sides, Links.from_pairs([[(0, 0), (1, 3), (3, 1)]]))
    decoder = Decoder(small_models[0], build_table(text, TableSettings()), {"phrases": -1})
    whole = best(decoder, Input(source))
    assert (whole.words, whole.links) == (target, ((0, 2), (2, 0)))
    demanding = best(decoder, Input(source, demands=[Demand(1)]))
    assert (1, demanding.words.index("y")) in demanding.links


def test_a_pinned_word_never_overtakes(decoder):
    eager = Input(["X", "Y", "Z"], precedence=np.full((3, 3), 100.0))
    assert best(decoder, eager).words == ["Z", "Y", "X"]
    words = best(decoder, replace(eager, pinned=[(0, 2)])).words
    assert words.index("X") < words.index("Z")
    assert words != ["X", "Y", "Z"]


def test_joined_inputs_keep_their_own_rules(decoder):
    first = Input(["X", "Y"], precedence=np.full((2, 2), 100.0), features={"trust": 1})
    second = Input(
        ["c", "Z"],
        options=[Option(1, 2, ["new"], forced=True)],
        features={"trust": 2},
        demands=[Demand(0, frozenset({"dd"}))],
        pinned=[(0, 1)],
    )
    found = best(decoder, joined([first, Input([]), second]))
    assert (found.words, found.features["trust"]) == (["Y", "X", "dd", "new"], 3)

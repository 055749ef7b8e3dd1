import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from clausewise.cache import Work
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.column import Column
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.errors import ClausewiseError
from clausewise.evaluation.role_scores import score_roles
from clausewise.roles import methods
from clausewise.roles.best.method import prepare
from clausewise.roles.best.projected import train_projected_labeller
from clausewise.roles.best.recipe import ABLATIONS
from clausewise.roles.bootstrap.mapping import StatedMapping, Statement
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import Bootstrapping, SupervisedModel
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.sampling import draw_sample
from clausewise.runtime.threads import one_thread


@pytest.fixture(scope="module")
def labeller(prepared, initial):
    return prepared(initial)


def test_the_gain_over_init_comes_from_the_bitext(labeller, prepared, initial, accuracy):
    blind = replace(prepared, recipe=ABLATIONS["bitext"])(initial)
    assert accuracy(labeller) > max(accuracy(initial.labeller), accuracy(blind)) + 8


@pytest.mark.parametrize("spelling", [str, lambda role: role.replace("ARG", "A").lower()])
def test_a_few_labels_in_the_sources_scheme_are_no_worse_than_none(
    prepared, bitext, source, corpora, spelling
):
    unsupervised = train_projected_labeller(ParallelWords.of(bitext), source)
    train, gold = (
        unsupervised.label(corpora[name], "arguments").corpus for name in ("de.train", "de.dev")
    )
    few = draw_sample(replace(train, roles=train.roles.map(spelling)), 12, 1, 0)
    model = prepared(SupervisedModel(train_labeller(few), few))
    found, wanted = model.label(gold, "arguments").corpus.roles, gold.roles.map(spelling)
    shown = wanted.matches(set(few.roles.strings()))
    assert np.equal(found.strings(), wanted.strings())[shown].mean() > 0.97


def test_the_bitext_improves_labelling_from_nothing(labeller, initial, corpora):
    gold = corpora["de.dev"]

    def f1(model):
        return score_roles(gold, model.label(gold, "nothing").corpus).arguments.f1

    roles_only = replace(initial.labeller, roles=labeller.roles)
    assert f1(labeller) > f1(roles_only) > f1(initial.labeller) + 8


def test_a_corpus_larger_than_the_landmarks_keeps_up_with_init(prepared, corpora, accuracy):
    full = SupervisedModel(train_labeller(corpora["de.train"]), corpora["de.train"])
    few = replace(prepared, recipe=replace(prepared.recipe, landmarks=10))
    assert accuracy(few(full)) > accuracy(full.labeller) - 1


def test_roles_that_only_the_sense_tells_are_learnt_as_without_a_bitext(prepared, corpora):
    def by_sense(corpus):
        owners = corpus.senses.take(corpus.predicate_of).strings()
        pairs = zip(owners, corpus.roles.strings(), strict=True)
        return replace(corpus, roles=Column.from_strings(map("-".join, pairs)))

    corpus, gold = by_sense(corpora["de.train"]), by_sense(corpora["de.dev"])
    alone = train_labeller(corpus)
    plain, best = (
        score_roles(gold, model.label(gold, "arguments").corpus).accuracy
        for model in (alone, prepared.with_roles(SupervisedModel(alone, corpus)))
    )
    assert best > plain - 1


def test_a_partly_annotated_corpus_keeps_its_heuristic(prepared, initial):
    partial = train_labeller(initial.corpus, partial=True)
    assert prepared(SupervisedModel(partial, initial.corpus)).predicates is partial.predicates


def test_a_stored_model_scores_exactly_alike(labeller, corpora, tmp_path):
    labeller.save(tmp_path / "model")
    before, after = (
        model.label(corpora["de.dev"]) for model in (labeller, Labeller.load(tmp_path / "model"))
    )
    assert after.corpus.roles.strings() == before.corpus.roles.strings()
    assert np.array_equal(after.confidence, before.confidence)


def test_labelling_imports_no_heavy_library(labeller, demo_data, tmp_path):
    labeller.save(tmp_path / "model")
    script = (
        "import sys; from clausewise.roles.labeller.pipeline import Labeller;"
        "from clausewise.corpus.formats.io import read_roles;"
        "Labeller.load(sys.argv[1]).label(read_roles(sys.argv[2]));"
        "print(sorted({'torch', 'transformers', 'sklearn'} & set(sys.modules)))"
    )
    files = [tmp_path / "model", demo_data / "roles/de.dev.conllu"]
    assert subprocess.check_output([sys.executable, "-c", script, *files], text=True) == "[]\n"


def test_the_model_has_the_same_bytes_on_one_thread_and_on_four(bitext, source, initial, tmp_path):
    manifests = []
    for threads in (1, 4):
        with threadpool_limits(threads):
            fit = prepare(ParallelWords.of(bitext), source, Bootstrapping())
            fit(initial).save(tmp_path / "model")
        manifests.append((tmp_path / "model/clausewise-model.json").read_text())
    assert manifests[0] == manifests[1]


def test_blas_stays_on_one_thread_until_the_last_fold_is_done():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    first, second = one_thread(), one_thread()
    with threadpool_limits(2):
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == {1}
        second.__exit__(None, None, None)
        assert threads() == {2}


def test_a_stated_mapping_overrules_the_bitext_only_where_it_speaks(
    bitext, source, initial, corpora
):
    mapping = StatedMapping((Statement("ARGM-TMP", ("WHEN",)),))
    whole = ParallelWords.of(bitext)
    linked = np.random.default_rng(0).random(len(whole.source_ends)) < 0.8
    gappy = replace(
        whole, source_ends=whole.source_ends[linked], target_ends=whole.target_ends[linked]
    )
    fit = prepare(gappy, source, Bootstrapping()).with_statements(gappy, source, mapping)
    kept = ~initial.corpus.roles.matches({"TIME"})
    timeless = Frames.of(initial.corpus).keep_arguments(kept)
    corpus = timeless.labelled(initial.corpus.roles.take(np.flatnonzero(kept)))
    gold = corpora["de.dev"]
    roles = (
        fit(SupervisedModel(train_labeller(corpus), corpus)).label(gold, "arguments").corpus.roles
    )
    is_time, said_when = gold.roles.matches({"TIME"}), roles.matches({"WHEN"})
    assert said_when[is_time].mean() > 0.9
    assert said_when[~is_time].mean() < 0.05


@pytest.mark.parametrize("pairs", [1, 3, 20])
def test_one_label_and_a_tiny_bitext_give_a_model(bitext, source, corpora, pairs):
    chosen = np.arange(pairs)
    tiny = Bitext(*(part.select(chosen) for part in (bitext.source, bitext.target, bitext.links)))
    first = corpora["de.train"].select([0])
    frame = first.frames(0)[0]
    corpus = RoleCorpus.from_frames(first.trees, [[frame._replace(arguments=frame.arguments[:1])]])
    english = methods.SourceLanguage(Work.done(source), Work.done(tiny))
    trained = methods.bootstrap(corpus, english, methods.choose("best"), Bootstrapping())
    labelled = trained.labeller.label(first, "arguments")
    assert set(labelled.corpus.roles.strings()) == {frame.arguments[0][1]}
    assert np.isfinite(labelled.confidence).all()


@pytest.mark.parametrize("given", ["arguments", "predicates", "nothing"])
@pytest.mark.parametrize("texts", [[], [""], ["|||/X/0/root"], ["", "geht/VERB/0/root", ""]])
def test_sentences_without_arguments_get_none(labeller, parsed, given, texts):
    frames = [[Frame(0, "_", [])] if text else [] for text in texts]
    labelled = labeller.label(RoleCorpus.from_frames(parsed(*texts), frames), given).corpus
    assert (len(labelled), len(labelled.arguments)) == (len(texts), 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"encoder": "some/model"}, "takes an encoder"), ({"rounds": 2}, "rounds")],
)
def test_options_that_best_would_ignore_are_refused(options, cause):
    with pytest.raises(ClausewiseError, match=cause):
        methods.choose("best", **options)


def test_an_unknown_method_is_refused_with_the_known_ones():
    with pytest.raises(ClausewiseError, match="no method 'bset'; choose from best, best-encoder"):
        methods.choose("bset")

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import clausewise as cw
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.corpus.spans import argument_spans
from clausewise.errors import ClausewiseError, InputError
from clausewise.evaluation.role_scores import score_roles
from clausewise.library.roles.distilling import _samples
from clausewise.roles.adaptation import renamed
from clausewise.roles.labeller.calibration import Calibration
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.inventory import FrameInventory
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.student import student as applying
from clausewise.roles.student.examples import Sentences, role_examples, word_features
from clausewise.roles.student.spans import best_spans, edge_examples

torch = pytest.importorskip("torch", reason="needs the `train-parser` extra")
GIVEN = ["nothing", "predicates", "arguments"]


class Clipping(Labeller):
    """A teacher with spans that no tree gives: they leave out whatever precedes the head."""

    def labelled(self, scores):
        corpus = scores.labelled()
        return replace(corpus, spans=np.c_[corpus.arguments, argument_spans(corpus)[:, 1]])


@pytest.fixture(scope="module")
def teacher(german_labeller):
    """Whatever its own probabilities are, it says that it is right seven times in ten."""
    calibration = Calibration({given: [0.0, 0.0, np.log(7 / 3)] for given in GIVEN})
    return Clipping(**vars(german_labeller) | {"calibration": calibration})


@pytest.fixture(scope="module")
def model(teacher, bitext_files):
    return cw.distil(cw.RoleModel(teacher), bitext_files[1], 8_000, cache=False)


@pytest.fixture(scope="module")
def student(model):
    return model.labeller


@pytest.fixture(scope="module")
def folder(model, tmp_path_factory):
    model.save(path := tmp_path_factory.mktemp("student") / "model")
    return path


def frames_of(corpus):
    return [corpus.frames(at) for at in range(len(corpus))]


@pytest.mark.parametrize("given", GIVEN)
def test_it_labels_new_text_nearly_as_well_as_its_teacher(teacher, student, german_dev, given):
    own, taught = (
        score_roles(german_dev, one.label(german_dev, given).corpus) for one in (student, teacher)
    )
    assert own.arguments.f1 > taught.arguments.f1 - 8
    assert own.senses.f1 > taught.senses.f1 - 3


def test_the_agreement_that_it_reports_holds_on_new_text(teacher, model, german_dev):
    taught, own = (one.label(german_dev).corpus for one in (teacher, model.labeller))
    reported = model.agreement.counts["arguments, nothing given"].f1
    assert reported == pytest.approx(score_roles(taught, own).arguments.f1, abs=5)
    assert f"{reported:.1f}" in model.summary()


def test_it_learns_its_teachers_spans(teacher, student, german_dev):
    taught, own = (one.label(german_dev, "arguments").corpus for one in (teacher, student))
    assert (taught.spans == argument_spans(german_dev)).all(axis=1).mean() < 0.7
    assert (taught.spans == own.spans).all(axis=1).mean() > 0.95


def test_it_is_no_surer_than_its_teacher(student, german_dev):
    assert student.label(german_dev).confidence.mean() == pytest.approx(0.7, abs=0.03)


@pytest.mark.parametrize("limited", [False, True])
def test_a_lesson_has_the_teachers_own_labels(teacher, german_dev, limited):
    from clausewise.roles.student.lessons import Lesson, teach

    if limited:
        roles = {sense: ["A0", "NEW"] for sense in german_dev.senses.vocabulary[:9]}
        teacher = teacher.with_inventory(FrameInventory({}, roles, frozenset({"A1", "A2", "NEW"})))
    lesson = Lesson.from_bundle(german_dev.trees, teach(teacher, german_dev.trees).to_bundle())
    expected = teacher.label(german_dev).corpus
    assert frames_of(lesson.corpus) == frames_of(expected)
    assert (lesson.corpus.spans == expected.spans).all()


def test_numpy_and_pytorch_run_the_same_network(student, german_dev):
    from clausewise.roles.student import fitting

    known, gold = student.student.vocabulary, Frames.of(german_dev.select(np.arange(30)))
    words, trees = gold.words, gold.words.trees
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "_DROPOUT", 0.0)
        patch.setattr(fitting, "_FEATURE_DROPOUT", 0.0)
        learner = fitting.Learner(known.shape, np.random.default_rng(0))
        weights = student.student.network.weights
        learner.modules.load_state_dict({k: torch.tensor(v) for k, v in weights.items()}, False)
        # One sentence at a time, so with no padding.
        features = known.rows("words", word_features(words, np.arange(words.count)))
        vectors = torch.tensor(known.vectors.lookup(words.forms.strings()))
        sentences = [Sentences.of(trees, [at]) for at in range(len(trees))]
        states = torch.cat(
            [learner.states(s, features[s.words], vectors[s.words]) for s in sentences]
        )
        batch = Sentences.of(trees, np.argsort(-trees.lengths))
        together = learner.states(batch, features[batch.words], vectors[batch.words])
        examples = role_examples(gold)
        numbered = examples._replace(features=known.rows("roles", examples.features))
        expected = learner.scores("roles", states, numbered).numpy(force=True)
    assert torch.allclose(together, states[batch.words], atol=1e-4)
    assert student.student.scores("roles", words, examples) == pytest.approx(expected, abs=0.01)


def test_a_long_text_is_labelled_in_blocks_to_the_same_end(student, german_dev, monkeypatch):
    whole = student.label(german_dev)
    monkeypatch.setattr(applying, "_BLOCK_WORDS", 256)
    monkeypatch.setattr(applying, "_WORDS_AT_ONCE", 64)
    parted = student.label(german_dev)
    assert len(german_dev.trees.head) > 1000
    assert frames_of(parted.corpus) == frames_of(whole.corpus)
    assert parted.confidence == pytest.approx(whole.confidence, abs=1e-3)


@pytest.mark.parametrize("given", GIVEN)
@pytest.mark.parametrize("texts", [[], [""], ["", "./PUNCT/0/punct", ""]])
def test_text_with_no_predicate_gets_no_frame(student, trees_of, texts, given):
    found = student.label(RoleCorpus.unlabelled(trees_of(*texts)), given)
    assert len(found.corpus.predicates) == len(found.confidence) == 0


def test_a_stored_student_labels_the_same_without_pytorch(model, folder, demo_data):
    text = demo_data / "roles/de.dev.conllu"
    script = "import sys; sys.modules['torch'] = None; from clausewise.cli.main import main; main()"
    command = [sys.executable, "-c", script, "roles", "label", folder, text, "--jsonl"]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    cw.label(model, text).write(fresh := folder.parent / "fresh.jsonl")
    assert output == fresh.read_bytes()


def test_a_student_with_renamed_roles_is_stored_whole(student, german_dev):
    changed = renamed(student, {role: role.lower() for role in student.roles.scorer.labels})
    found = Labeller.from_bundle(changed.to_bundle()).label(german_dev, "arguments").corpus
    expected = student.label(german_dev, "arguments").corpus.roles.lowered().strings()
    assert np.mean(np.array(found.roles.strings()) == expected) > 0.99


@pytest.mark.parametrize("name", ["words.weight", "forwards.0.bias_hh_l0", "roles_output.bias"])
def test_a_student_with_an_array_of_the_wrong_shape_is_refused(student, name):
    bundle = student.to_bundle()
    arrays = bundle.parts["student"].parts["network"].arrays
    arrays[name] = arrays[name][1:]
    with pytest.raises(InputError, match=f"damaged: {name} has the wrong shape"):
        Labeller.from_bundle(bundle)


def test_spans_hold_their_heads_and_never_overlap(trees_of):
    random = np.random.default_rng(0)
    trees = trees_of(*["w/X/0/root" + " w/X/1/dep" * 11] * 40)
    chosen = [random.permutation(12)[:5].tolist() for _ in range(40)]
    frames = [[Frame(first, "w.01", [(word, "A") for word in rest])] for first, *rest in chosen]
    corpus = RoleCorpus.from_frames(trees, frames)
    examples = edge_examples(corpus)
    spans = best_spans(corpus, examples, random.normal(size=len(examples.groups)))
    assert ((spans[:, 0] <= corpus.arguments) & (corpus.arguments < spans[:, 1])).all()
    assert (trees.sentence_of[spans - [0, 1]] == corpus.predicate_of[:, None]).all()
    covered = [word for start, end in spans for word in range(start, end)]
    assert len({*covered, *corpus.predicates}) == len(covered) + 40 > 5 * 40


def test_the_sample_is_spread_over_all_files_and_has_no_repeats(tmp_path):
    lines = [f"Satz {number} ist kurz" for number in range(3000)]
    (tmp_path / "a").write_text("\n".join(lines[:2000] + lines[:500] + ["", "* * *"]))
    (tmp_path / "b").write_bytes(("\ufeff" + "\r\n".join(lines[1500:])).encode())
    sample = [line for _, some in _samples([tmp_path / "a", tmp_path / "b"], 2400) for line in some]
    numbers = [lines.index(line.strip()) for line in sample]
    assert len(set(numbers)) == len(numbers) == 600
    assert np.bincount(np.array(numbers) // 1000).min() > 150


def test_a_second_run_takes_the_teachers_labels_from_the_cache_and_gives_the_same_student(
    german_labeller, german_dev, empty_cache, capsys
):
    from clausewise.cache import fingerprint_of

    teacher, text = cw.RoleModel(german_labeller), cw.Corpus(german_dev.select(np.arange(25)))
    first = cw.distil(teacher, text, threads=1)
    assert "too few for a student" in (notes := capsys.readouterr().err) and "labels " in notes
    second = cw.distil(teacher, [text, text], threads=2)
    assert "labels are in the cache" in capsys.readouterr().err
    assert fingerprint_of(first.labeller) == fingerprint_of(second.labeller)
    assert "too few to hold enough back" in first.summary()


def test_text_that_teaches_nothing_is_refused(german_labeller, trees_of, tmp_path):
    teacher = cw.RoleModel(german_labeller)
    (tmp_path / "empty").write_text("\n\n")
    with pytest.raises(InputError, match=r"empty.*has no text"):
        cw.distil(teacher, tmp_path / "empty")
    with pytest.raises(InputError, match="needs a parser"):
        cw.distil(teacher, ["Der Rat schläft."])
    with pytest.raises(ClausewiseError, match="finds no argument"):
        cw.distil(teacher, cw.Corpus(RoleCorpus.unlabelled(trees_of("Rat/NOUN/0/root"))))

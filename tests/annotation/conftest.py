import pytest

import clausewise as cw
from clausewise.annotation import records
from clausewise.corpus.roles import RoleCorpus
from clausewise.library.annotation import open_project


@pytest.fixture(scope="session")
def german(demo_data):
    """Sentences with the grammar's own roles, which play the annotator."""
    return cw.read(demo_data / "roles/de.train.conllu")[:300]


@pytest.fixture(scope="session")
def german_text(german, tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "text.conllu"
    cw.Corpus(RoleCorpus.unlabelled(german.columns.trees)).write(path)
    return path


@pytest.fixture
def start(tmp_path):
    """Opens the test's project, which learns only when it is told to."""
    opened = []

    def start(*text, name="project", background=False, **options):
        opened.append(open_project(tmp_path / name, text, background=background, **options))
        return opened[-1]

    yield start
    for project in opened:
        project.close()


@pytest.fixture(scope="session")
def correct():
    """Makes the shown sentence like the gold one, and accepts it."""

    def correct(project, view, gold):
        def edit(change):
            nonlocal view
            view = project.edit(view.id, view.revision, change)

        def shown():
            return {f.predicate: {a.head: a.role for a in f.arguments} for f in view.frames}

        wanted = {frame.predicate: frame for frame in gold.columns.frames(view.id)}
        for word in shown().keys() - wanted.keys():
            edit(records.RemovePredicate(word))
        for word, frame in wanted.items():
            if word not in shown():
                edit(records.AddPredicate(word))
            if frame.sense not in [one.sense for one in view.frames if one.predicate == word]:
                edit(records.SetSense(word, frame.sense))
            for head in shown()[word].keys() - dict(frame.arguments).keys():
                edit(records.RemoveArgument(word, head))
            for head, role in frame.arguments:
                if shown()[word].get(head) != role:
                    edit(records.AddArgument(word, head, role))
        return project.accept(view.id, view.revision)

    return correct

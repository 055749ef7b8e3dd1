"""Making and opening annotation projects."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from clausewise.annotation.additions import Additions, add
from clausewise.annotation.contents import Contents, Files
from clausewise.annotation.project import Project
from clausewise.annotation.store import Store, is_project
from clausewise.cache import Cache, fingerprint_of
from clausewise.corpus.links import Links
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.errors import ClausewiseError, InputError
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus, sources_of
from clausewise.library.parsing import ParserChoice
from clausewise.library.project_inputs import BitextStart, Input, scheme_of, with_trees
from clausewise.library.roles.annotations import Corpora, listed_inputs
from clausewise.library.roles.model import RoleModel
from clausewise.library.roles.parsers import ParserPlan
from clausewise.library.texts import Text
from clausewise.roles.labeller.inventory_files import read_rolesets
from clausewise.runtime.threads import available_cores
from clausewise.settings.methods import Seeded

_OPTIONS = "--parser, --lang or --treebank"


def open_project(
    folder: StrPath,
    text: Corpora = (),
    *,
    model: StrPath | RoleModel | None = None,
    corpus: Corpora = (),
    bitext: StrPath | Sequence[Text] = (),
    source: StrPath | Corpus | RoleModel | None = None,
    links: StrPath | Links | None = None,
    languages: tuple[str, str] | None = None,
    source_parser: StrPath | None = None,
    source_lang: str | None = None,
    frames: StrPath | None = None,
    parser: StrPath | None = None,
    lang: str | None = None,
    treebank: StrPath | Sequence[StrPath] = (),
    split_sentences: bool = False,
    check: bool = True,
    seed: int = Seeded.seed,
    threads: int | None = None,
    cache: bool = True,
    background: bool = True,
) -> Project:
    """The annotation project in `folder`, new or old, with whatever it has not been given before.

    `text` is what to annotate: files of raw text or of trees, or corpora. The guesses start from a
    `model`, from a `bitext` as in `bootstrap`, or from nothing, and the labels of a `corpus` count
    as accepted. The project keeps its own copy of everything. Without a `background` process, it
    learns only when its `learn` is called.
    """
    path, cores = Path(folder), threads or available_cores()
    bitext_options = source, links, languages, source_parser, source_lang
    if model is not None and bitext:
        raise ClausewiseError("start from a model or from a bitext, not from both")
    if not bitext and any(option is not None for option in bitext_options):
        raise ClausewiseError("a source, its parser, links and languages need a bitext")
    with ExitStack() as stack:
        store = stack.enter_context(closing(Store(path))) if is_project(path) else None
        files = Files(path, store.contents, store.seed) if store else Files(path, Contents(), seed)
        given = Additions()

        def is_new(kind: str, *inputs: Any) -> bool:
            if all(one is None for one in inputs):
                return False
            if (digest := f"{kind} {_digest(inputs)}") in (*files.contents.digests, *given.digests):
                return False
            given.digests.append(digest)
            given.sources += map(str, sources_of(*inputs))
            return True

        inputs = [Input.of_corpus(one) for one in listed_inputs(corpus) if is_new("corpus", one)]
        for one in listed_inputs(text):
            if is_new("split text" if split_sentences else "text", one):
                inputs.append(Input.of_text(one, split_sentences))
        if not (files.contents.texts or inputs or bitext):
            raise InputError(path, None, "is no annotation project yet; give it a text with --text")
        if frames is not None and is_new("frames", frames):
            read_rolesets(frames, [], False)  # for its faults
            given.frames = frames
        carried = None
        if model is not None and is_new("start", model):
            opened = model if isinstance(model, RoleModel) else RoleModel.load(model)
            given.start = opened.labeller.without_encoder()
            carried = opened.labeller.parser
        has_bitext = is_new("start", *listed_inputs(bitext), *bitext_options)
        named, treebanks = ParserChoice(None, None, None, cores, check, _OPTIONS), []
        if is_new("parser", parser, lang, *listed_inputs(treebank)):
            named, treebanks = replace(named, folder=parser, language=lang), listed_inputs(treebank)
        elif given.digests:
            named = replace(named, stored=files.parser or carried)

        if given.digests:
            plan = ParserPlan.of(named, treebanks, Cache(cache))
            for name, batches, _ in inputs:
                plan.check_language(name, batches[0])
            if has_bitext:
                scheme = scheme_of(files, inputs) or Scheme({}, {}, {})
                given.start, given.knowledge, target = BitextStart(bitext, *bitext_options).learn(
                    plan, scheme, files.seed, Cache(cache)
                )
                if not files.contents.texts and all(one.is_corpus for one in inputs):
                    inputs.append(Input("the bitext", [RoleCorpus.unlabelled(target)]))
            ready = with_trees(given, inputs, files, plan.choice.value)
            add(store or stack.enter_context(closing(Store(path, seed))), files, ready, cores)
    return Project(path, background)


def demo_project(folder: StrPath | None = None, *, background: bool = True) -> Project:
    """A project on synthetic English. With no `folder`, it is deleted when it is closed."""
    from clausewise.annotation.demo import write_demo_project

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="clausewise-")))
        write_demo_project(path := Path(folder or scratch / "demo"), scratch, Seeded.seed)
        project = Project(path, background)
        if folder is None:
            project.on_close.push(stack.pop_all())
        return project


def _digest(inputs: Sequence[Any]) -> str:
    """A hash of what the inputs hold, wherever they lie."""

    def content(one: Any) -> Any:
        if isinstance(one, Corpus | RoleModel):
            return one.columns if isinstance(one, Corpus) else one.labeller
        if not isinstance(one, str | PathLike):
            return one
        if (path := Path(one)).is_dir():
            return sorted(filter(Path.is_file, path.rglob("*")))
        if path.is_file():
            return path
        is_stream = path.exists() or str(one) == "-"  # which can be read only once
        return uuid4().hex if is_stream else str(one)

    return fingerprint_of(list(map(content, inputs)))

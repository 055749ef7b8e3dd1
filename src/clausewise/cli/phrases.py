"""`clausewise language-model`, and the workflow's steps that train the phrase-based models."""

from pathlib import Path
from typing import Annotated

import typer

from clausewise.cli.align import Model, Program

Order = Annotated[int, typer.Option(min=1, max=10, help="The longest n-gram.")]
PruneFrom = Annotated[
    int | None, typer.Option(min=2, help="Drop n-grams of this length or more that occur once.")
]


def register(app: typer.Typer, steps: typer.Typer) -> None:
    app.command("language-model")(language_model)
    steps.command("train-english")(train_english)
    steps.command("train-phrases")(train_phrases)


def language_model(
    texts: Annotated[list[Path], typer.Argument(help="Tokenised text or CoNLL-U.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The ARPA file.")] = Path("-"),
    order: Order = 5,
    prune_from: PruneFrom = None,
    keep_case: Annotated[bool, typer.Option("--keep-case", help="Do not lower the case.")] = False,
) -> None:
    """Estimate a modified Kneser-Ney language model, and write it in the ARPA format."""
    from clausewise.phrases.lm.arpa_writer import write_arpa
    from clausewise.phrases.lm.marked_text import estimate_from_files

    write_arpa(output, estimate_from_files(texts, order, prune_from, keep_case))


def train_english(
    trees: list[Path],
    model: Annotated[Path, typer.Option()],
    caser: Annotated[Path, typer.Option()],
    order: Order = 5,
    prune_from: PruneFrom = None,
    arpa: Annotated[Path | None, typer.Option(help="Take the word model from here.")] = None,
) -> None:
    """Train the language models and the true-caser on English trees, the bitext's first."""
    from clausewise.corpus.formats.io import read_treebank
    from clausewise.phrases.lm import target_models as english
    from clausewise.phrases.lm.arpa import read_arpa
    from clausewise.store import save_model
    from clausewise.translation import casing
    from clausewise.translation.detokeniser import hyphenated_words

    given = read_arpa(arpa) if arpa else None
    text, tags = english.tagged_text(map(read_treebank, trees))
    models = english.train_english(text.lowered(), tags, order, prune_from, given)
    save_model(model, english.KIND, models.to_bundle())
    hyphenated = hyphenated_words(read_treebank(trees[0]))
    save_model(caser, casing.KIND, casing.TrueCaser.train(text, hyphenated).to_bundle())


def train_phrases(
    english: Path,
    german: Path,
    links: Annotated[Path, typer.Argument(help="English first.")],
    table: Path,
    version: Annotated[
        str, typer.Option(help="original, restructured or learnt; add -simplified for morphology.")
    ] = "original",
    order_model: Path | None = None,
    sample: Annotated[Path | None, typer.Option(help="English of the domain to favour.")] = None,
    max_words: int = 80,
    max_length: Annotated[int, typer.Option(min=1, max=20)] = 7,
    max_translations: Annotated[int, typer.Option(min=1)] = 20,
    aligner_model: Model = None,
    fast_align: Program = None,
    own_links: Annotated[bool, typer.Option(help="Move the links with their words.")] = False,
    threads: int = 1,
) -> None:
    """Build the phrase and reordering table of one version of the German."""
    from clausewise.clauses import order
    from clausewise.corpus.bitext import read_bitext
    from clausewise.corpus.formats.io import read_tokens
    from clausewise.corpus.scheme import Scheme
    from clausewise.phrases.table.phrase_table import KIND
    from clausewise.phrases.table.scoring import TableSettings, build_table
    from clausewise.store import load_model, save_model
    from clausewise.translation.morphology import Simplifier
    from clausewise.translation.orders import word_order
    from clausewise.translation.recipes import SIMPLIFIED
    from clausewise.translation.training import LinkOrigin, training_text

    bitext = read_bitext(english, german, links).flipped()
    model = (
        order.OrderModel.from_bundle(load_model(order_model, order.KIND)) if order_model else None
    )
    simplifier = Simplifier.train(bitext.source) if version.endswith(SIMPLIFIED) else None
    words = word_order(bitext.source, version.removesuffix(SIMPLIFIED), model)
    origin = LinkOrigin(aligner_model or "hmm", fast_align, own_links)
    aligned = training_text(bitext, words, simplifier, max_words, origin, threads)
    scheme = Scheme.of(bitext.source)
    del bitext, words
    settings = TableSettings(max_length, max_translations)
    bundle = build_table(
        aligned, settings, read_tokens(sample).lowered() if sample else None
    ).to_bundle()
    bundle.parts["scheme"] = scheme.to_bundle()
    if simplifier:
        bundle.parts["simplifier"] = simplifier.to_bundle()
    save_model(table, KIND, bundle)

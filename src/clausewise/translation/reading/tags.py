"""A language's own tags, for trees that have only the universal ones."""

import re
from dataclasses import replace

from clausewise.corpus.column import Column
from clausewise.corpus.treebank import Treebank
from clausewise.translation.text.languages import Language


def with_fine_tags(trees: Treebank, language: Language) -> Treebank:
    """The trees, with XPOS by the language's rules if they have none. German clauses need it."""
    if not language.tags or not trees.xpos.matches({"_"}).all():
        return trees
    rules = re.compile("|".join(f"({pattern})" for pattern in language.tags))
    tags = ["_", *language.tags.values()]
    columns = (trees.upos, trees.lemma.lowered(), trees.form.lowered(), trees.deprel, trees.feats)
    words = Column.from_strings(map(" ".join, zip(*(c.strings() for c in columns), strict=True)))
    return replace(
        trees, xpos=words.map(lambda word: tags[((m := rules.match(word)) and m.lastindex) or 0])
    )

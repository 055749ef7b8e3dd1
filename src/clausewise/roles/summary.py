"""What training found out, as text for people."""

from clausewise.roles.methods import Trained

_SHOWN_SOURCE_ROLES = 15
_SHOWN_SHARE = 0.1
_ESTIMATES = {
    "arguments": "accuracy, arguments given",
    "predicates": "F1, predicates given",
    "nothing": "F1, nothing given",
}


def training_summary(trained: Trained) -> list[str]:
    lines = []
    if trained.partial:
        lines += [
            "Only some predicates are labelled, so verbs are found by tag and relation alone.",
            "",
        ]
    return lines + _estimates(trained) + _mapping(trained.mapping)


def _estimates(trained: Trained) -> list[str]:
    if not trained.has_labels:
        return [
            "With no corpus, the labeller has the source's senses and roles, and no estimate.",
            "Correct a few hundred of its labels and train on them: it will be much better.",
        ]
    if not trained.without_bitext:
        return ["The corpus is too small to cross-validate: all its labels are in one sentence."]
    if not trained.stands_for_new_text:
        return [
            "There is no estimate: the parser was trained on these sentences, so their trees are",
            "better than new text will get. For one, train the parser with --leave-out CORPUS.",
        ]
    has_encoder = trained.labeller.without_encoder() is not trained.labeller
    names = ("labels alone", "best-encoder") if has_encoder else ("without bitext", "with bitext")
    columns = dict(zip(names, (trained.without_bitext, trained.with_bitext), strict=True))
    columns = {name: held_out for name, held_out in columns.items() if held_out}
    count = trained.without_bitext["arguments"].gold
    lines = [f"Cross-validated estimate, on {count:,} held-out arguments:"]
    lines.append(" " * 28 + "".join(f"{name:>16}" for name in columns))
    for given, title in _ESTIMATES.items():
        cells = (f"{held_out[given].f1:16.1f}" for held_out in columns.values())
        lines.append(f"  {title:26}{''.join(cells)}")
    return lines


def _mapping(counts: dict[str, dict[str, int]]) -> list[str]:
    lines = ["", "Role mapping, as the model labels the bitext:"] if counts else []
    for role, row in list(counts.items())[:_SHOWN_SOURCE_ROLES]:
        total = sum(row.values())
        shares = [
            f"{other} {count / total:.0%}"
            for rank, (other, count) in enumerate(row.items())
            if rank == 0 or count >= _SHOWN_SHARE * total
        ]
        lines.append(f"  {role:12}{total:8,}  ->  {', '.join(shares)}")
    return lines

import json
import random
from itertools import product

import pytest
import sacrebleu
from scipy.stats import binomtest

from clausewise.evaluation.bleu import TranslationScorer, randomisation_p
from clausewise.evaluation.sign_test import Votes, bleu_votes
from clausewise.files import read_lines, write_lines
from clausewise.report.table import read_table, read_tsv
from clausewise.report.tables.bleu import ablation_table

WORDS = ["We", "voted", "for", "the", "report,", "but", "it", "isn't", "(yet)", "law."]
REFERENCES = [" ".join(random.Random(n).choices(WORDS, k=12)) for n in range(40)]


def damaged(rate, seed):
    generator = random.Random(seed)
    return [
        " ".join(w.upper() for w in line.split() if generator.random() > rate)
        for line in REFERENCES
    ]


def bleu(lines):
    return sacrebleu.corpus_bleu(lines, [REFERENCES[: len(lines)]], lowercase=True).score


def test_scores_are_sacrebleus_even_with_an_empty_line():
    lines = ["", *damaged(0.2, 0)[1:]]
    scored = TranslationScorer(REFERENCES).score(lines)
    assert 20 < scored.bleu < 80 and scored.bleu == bleu(lines)
    assert scored.chrf == sacrebleu.CHRF(lowercase=True).corpus_score(lines, [REFERENCES]).score


def test_mosess_known_scores(shared_data):
    scorer = TranslationScorer(read_lines(shared_data / "bitext/en-de/test.en.txt.xz"))
    scored = scorer.score(read_lines(shared_data / "peers/moses.test.txt"))
    assert (round(scored.bleu, 2), round(scored.chrf, 1)) == (24.60, 52.7)


def test_randomisation_is_close_to_trying_every_swap():
    systems = damaged(0.15, 1)[:7], damaged(0.3, 2)[:7]
    gaps = [
        abs(
            bleu([systems[side][n] for n, side in enumerate(sides)])
            - bleu([systems[1 - side][n] for n, side in enumerate(sides)])
        )
        for sides in product((0, 1), repeat=7)
    ]
    exact = sum(gap >= gaps[0] for gap in gaps) / len(gaps)
    first, second = (TranslationScorer(REFERENCES[:7]).score(lines).statistics for lines in systems)
    assert 0.01 < exact < 0.9
    assert randomisation_p(first, second, 1) == pytest.approx(exact, abs=0.015)
    assert randomisation_p(first, first, 1) == 1


def test_votes_equal_rescoring_the_corpus_for_each_sentence():
    base, other = damaged(0.2, 3), damaged(0.2, 3)[:5] + damaged(0.15, 4)[5:]
    changes = [bleu([*base[:n], other[n], *base[n + 1 :]]) - bleu(base) for n in range(40)]
    votes = bleu_votes(
        *(TranslationScorer(REFERENCES).score(lines).statistics for lines in (base, other))
    )
    assert votes == (sum(c > 0 for c in changes), sum(c < 0 for c in changes), changes.count(0))


@pytest.mark.parametrize(("better", "worse"), [(1057, 728), (16, 22), (5, 5), (0, 3)])
def test_the_sign_test_is_the_binomial_test(better, worse):
    assert Votes(better, worse, 9).p == pytest.approx(binomtest(better, better + worse).pvalue)


def test_only_ties_prove_nothing():
    assert Votes(0, 0, 9).p == 1


def test_a_runs_table(step, tmp_path):
    outputs = {"phrase": damaged(0.3, 1), "best-no-clauses": damaged(0.25, 2)}
    outputs |= {"best": damaged(0.05, 3), "aep": damaged(0.4, 4)}
    for name, lines in {"reference": REFERENCES, **outputs}.items():
        write_lines(tmp_path / name, lines)
    for name, used in (("phrase", 0), ("aep", 30)):
        details = (json.dumps({"used_aeps": n < used}) for n in range(40))
        write_lines(tmp_path / f"{name}.jsonl", details)
    files = {"systems": {name: name for name in outputs}, "reference": "reference"}
    files["details"] = {name: f"{name}.jsonl" for name in ("aep", "phrase")}
    step("tables.table_bleu", **files, table=["t.tsv"], settings={})
    rows = read_tsv(tmp_path / "t.tsv").set_index("system")
    assert rows["BLEU"].tolist() == pytest.approx([bleu(lines) for lines in outputs.values()])
    assert rows.loc["aep", "by AEPs (%)"] == 75 and rows.loc["best", "p"] < 0.01
    assert rows["published"].notna().tolist() == [True, False, False, True]
    lead = bleu(outputs["best"]) - bleu(outputs["best-no-clauses"])
    assert rows.loc["best-no-clauses", "lead of best"] == pytest.approx(lead)
    assert any(f"worth +{lead:.2f} BLEU" in note for note in read_table(tmp_path / "t.tsv").notes)


def test_the_spread_counts_the_tuning_seeds_and_no_ablation():
    outputs = {"best": REFERENCES, "best-no-x": damaged(0.5, 1), "best-seed-2": [""] * 40}
    table = ablation_table(REFERENCES, outputs, 1)
    assert table.notes[0].startswith("Over 2 tuning seeds, best scores 50.00 ± 70.71")


def test_an_output_with_a_line_missing(clausewise, tmp_path):
    write_lines(tmp_path / "reference", REFERENCES)
    write_lines(tmp_path / "short", REFERENCES[1:])
    result = clausewise("evaluate", "bleu", "reference", "short", cwd=tmp_path)
    assert result.returncode == 1 and "short" in result.stderr and "39 sentences" in result.stderr

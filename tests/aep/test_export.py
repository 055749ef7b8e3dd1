import json

from clausewise.aep.extraction.export import clause_pairs


def test_records_spell_their_sentences_and_pair_the_planted_subjects(demo_bitexts):
    bitext = demo_bitexts[0].select(range(400))
    records = json.loads(json.dumps(list(clause_pairs(bitext))))
    assert len(records) > len(bitext)
    agreeing = []
    for record in records:
        trees = {side: getattr(bitext, side)[record["pair"] - 1] for side in ("source", "target")}
        for part in (record, *record["modifiers"]):
            for side, tree in trees.items():
                if phrase := part[side]:
                    assert phrase["text"].split() == [tree.forms[n - 1] for n in phrase["words"]]
        assert record["aep"]["INFL"] in record["target"]["text"].split()
        if isinstance(number := record["aep"]["SUBJECT"], int):
            subject = record["modifiers"][number - 1]["target"]["words"]
            agreeing.append(
                any(trees["target"].deprels[n - 1].startswith("nsubj") for n in subject)
            )
    assert sum(agreeing) > 0.95 * len(agreeing) > 300

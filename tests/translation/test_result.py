from dataclasses import replace

from clausewise.translation.result import PhrasePair, Result


def test_aeps_that_did_not_build_the_sentence_are_called_hints():
    clause = {"german": "er kam", "modifiers": [], "decisions": [["STEM", "go"]], "tree": ["S"]}
    guided = Result("er kam", "He came", "best", False, None, [PhrasePair("er", "he")], [clause])
    hints, heading, decision = guided.explained().split("\n")[2:5]
    assert hints.startswith("    hints")
    assert (heading, decision) == ("      clause: er kam", "        STEM:    go")
    assert "hints" not in replace(guided, used_aeps=True).explained()
    assert "hints" not in replace(guided, clauses=[]).explained()

"""The translation explorer's data: every test sentence under every system."""

import base64
import gzip
import json

from sacrebleu.metrics import BLEU

from clausewise.errors import InputError
from clausewise.files import read_lines
from clausewise.report.drawing import draw_derivation
from clausewise.report.run import Record, Run


def explorer_sentences(run: Run) -> list[Record]:
    assert run.source_file and run.reference_file
    sources = read_lines(run.source_file)
    paths = [run.reference_file, *run.translation_files.values()]
    references, *outputs = columns = [read_lines(path) for path in paths]
    explanations = run.explanations()
    for path, lines in zip(paths + run.explanation_files, columns + explanations, strict=True):
        if len(lines) != len(sources):
            raise InputError(path, None, f"has {len(lines)} lines for {len(sources)} sentences")
    bleu, sentences = BLEU(lowercase=True, effective_order=True), []
    for line, (source, reference) in enumerate(zip(sources, references, strict=True)):
        texts = [output[line] for output in outputs]
        scores = {text: bleu.sentence_score(text, [reference]).score for text in set(texts)}
        records = [system[line] for system in explanations]
        sentences.append(
            {
                "line": line + 1,
                "source": source,
                "reference": reference,
                "outputs": texts,
                "scores": [round(scores[text], 1) for text in texts],
                "derivations": {record["system"]: draw_derivation(record) for record in records},
            }
        )
    return sentences


def packed(sentences: list[Record]) -> str:
    """The sentences as gzipped JSON in base 64, which is small and cannot close its element."""
    text = json.dumps(sentences, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()

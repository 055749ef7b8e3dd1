"""Stanza's own download and loading code, on tiny models that a loopback server offers."""

import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

import clausewise as cw
from clausewise.corpus.formats.io import read_treebank, write_treebank
from clausewise.errors import ClausewiseError
from clausewise.syntax.corpora import teacher_trees, with_comments
from clausewise.syntax.loading import load_parser, save_parser
from clausewise.syntax.parser import clean_line
from clausewise.syntax.stanza_parser import StanzaParser

pytestmark = pytest.mark.skipif(not find_spec("stanza"), reason="needs the stanza extra")

TINY_NETWORK = (
    "--no_pretrain --no_char --hidden_dim 16 --deep_biaff_hidden_dim 16 --word_emb_dim 16 "
    "--tag_emb_dim 8 --num_layers 1 --dropout 0 --word_dropout 0 --lr 0.03 --no_second_optim "
    "--max_steps 50 --eval_interval 50 --lang de --augment_nopunct 0"
)


def train_tiny_models(folder, trees):
    conllu, text, labels, mwt = (folder / name for name in ("t.conllu", "t.txt", "labels", "json"))
    lines = [sentence.text() for sentence in trees]
    write_treebank(conllu, with_comments(trees, 1, lines))
    text.write_text("\n\n".join(map(" ".join, zip(lines[::2], lines[1::2], strict=True))), "utf-8")
    preparation = import_module("stanza.utils.datasets.prepare_tokenizer_data")
    preparation.main([str(text), str(conllu), "-o", str(labels), "-m", str(mwt)])
    files = ["--train_file", conllu, "--eval_file", conllu, "--output_file", folder / "out"]
    tokeniser_files = [
        *("--txt_file", text, "--label_file", labels, "--mwt_json_file", mwt),
        *("--dev_txt_file", text, "--dev_label_file", labels, "--dev_conll_gold", conllu),
        *("--conll_file", folder / "out"),
    ]
    tiny_tokeniser = (
        "--lang de --steps 80 --eval_steps 80 --hidden_dim 16 --lr0 0.03 --batch_size 8"
    )
    tiny_parser = "--no_checkpoint --batch_size 100 --optim adam --no_distance --no_linearization"
    jobs = {
        "tokenize": ("tokenizer", tokeniser_files, f"{tiny_tokeniser} --max_seqlen 100"),
        "mwt": ("mwt_expander", [*files, "--gold_file", conllu], "--lang de --dict_only"),
        "lemma": ("lemmatizer", files, "--dict_only"),
        "pos": ("tagger", files, f"{TINY_NETWORK} --composite_deep_biaff_hidden_dim 8"),
        "depparse": ("parser", files, f"{TINY_NETWORK} {tiny_parser}"),
    }
    for processor, (module, inputs, options) in jobs.items():
        saving = [
            "--save_dir",
            folder / processor,
            "--save_name",
            "toy.pt",
            "--shorthand",
            "de_toy",
        ]
        (folder / processor).mkdir()
        import_module(f"stanza.models.{module}").main(
            [*map(str, inputs + saving), *options.split()]
        )
    return list(jobs)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        self.server.requests.append(self.path)


@pytest.fixture(scope="module")
def server(tmp_path_factory, toy_trees):
    site = tmp_path_factory.mktemp("stanza-site")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site))
    server.requests = []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STANZA_RESOURCES_DIR", str(tmp_path_factory.mktemp("stanza-cache")))
        patch.setenv("STANZA_RESOURCES_URL", url)
        patch.setenv("no_proxy", "127.0.0.1")
        resources = import_module("stanza.resources.common")
        assert url == resources.DEFAULT_RESOURCES_URL, "Stanza was imported before this fixture"
        # On a busy machine, PyTorch's threads would wait minutes for each other.
        with import_module("clausewise.runtime.repeatable").repeatable(1):
            processors = train_tiny_models(site, toy_trees(60, 1))
        german = {"lang_name": "German", "packages": {"default": dict.fromkeys(processors, "toy")}}
        for processor in processors:
            model = (site / processor / "toy.pt").read_bytes()
            german[processor] = {"toy": {"md5": hashlib.md5(model).hexdigest()}}
        index = site / f"resources_{resources.DEFAULT_RESOURCES_VERSION}.json"
        index.write_text(json.dumps({"url": url + "/{filename}", "de": german}))
        yield server
    server.shutdown()


@pytest.fixture(scope="module")
def parser(server):
    parser = StanzaParser("de")
    parser.load()
    return parser


def test_models_are_downloaded_once(server, parser, tmp_path):
    assert {"/tokenize/toy.pt", "/mwt/toy.pt", "/depparse/toy.pt"} <= set(server.requests)
    server.requests.clear()
    save_parser(tmp_path / "parser", parser)
    assert load_parser(tmp_path / "parser").parse(["Der Hund."])[0].forms == ["Der", "Hund", "."]
    assert server.requests == []


def test_trees_are_right_and_equal_stanza_called_on_each_line(parser, toy_trees):
    gold = toy_trees(8, 2)
    lines = [sentence.text() for sentence in gold]
    trees = parser.parse(lines)
    assert list(trees) == list(gold)
    for line, tree in zip(lines, trees, strict=True):
        (expected,) = parser.load()(line).sentences
        found = zip(tree.forms, tree.lemmas, tree.upos, tree.heads, tree.deprels, strict=True)
        assert list(found) == [
            (w.text, w.lemma, w.upos, w.head - 1, w.deprel) for w in expected.words
        ]


def test_one_tree_for_each_line(parser, awkward_lines, tmp_path):
    write_treebank(tmp_path / "trees.conllu", parser.parse(awkward_lines))
    trees = read_treebank(tmp_path / "trees.conllu")
    assert [tree.text() for tree in trees] == list(map(clean_line, awkward_lines))
    assert [len(tree.roots) for tree in trees] == [bool(line.strip()) for line in awkward_lines]
    assert trees[7].deprels.count("parataxis") == 1
    assert parser.parse(["", " "]).lengths.tolist() == [0, 0]


def test_a_tree_for_each_sentence(parser):
    line = " Der Ko\u0308nig sucht den Mann zum Baum.\tDer Leh\xadrer malt Dr. Berg."
    ((trees, places),) = parser.stream_sentences(["", line])
    assert places == [(1, 1, 36), (1, 37, 63)]
    assert [tree.text() for tree in trees] == [clean_line(line[a:b]) for _, a, b in places]


def test_reparsing_keeps_the_words(parser, toy_trees):
    gold = toy_trees(5, 3)
    gold.form.vocabulary[:3] = ["_", "New York", "zum"]
    assert [tree.forms for tree in parser.reparse(gold)] == [tree.forms for tree in gold]


def test_stanza_teaches_the_fast_parser(parser, toy_trees, toy_settings):
    from clausewise.syntax.fast.training import train_parser

    text = [sentence.text() for sentence in toy_trees(300, 4)]
    student = train_parser(teacher_trees(parser, text[:280], 250, 1), text, toy_settings)
    taught, learnt = parser.parse(text[280:]), student.parse(text[280:])
    assert (taught.head == learnt.head).mean() > 0.95


def test_unknown_language(server):
    with pytest.raises(ClausewiseError, match="cannot load Stanza for 'qq'"):
        StanzaParser("qq").parse(["Hallo"])


def test_the_fingerprint_follows_the_models(parser):
    before = parser.fingerprint
    assert StanzaParser("de").fingerprint == before
    next(Path(parser.load().dir).glob("de/depparse/*.pt")).touch()
    assert parser.fingerprint != before


@pytest.fixture(scope="module")
def labellers(parser, toy_roles, stored_parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labellers")
    parsers = {"stanza": {"lang": "de"}, "fast": {"parser": stored_parser}, "none": {}}
    for name, options in parsers.items():
        cw.train(toy_roles, **options).save(folder / name)
    return folder


def with_processor(processors, **options):
    import_module("clausewise.plugins.stanza_processor")
    return import_module("stanza").Pipeline(
        "de", processors=f"{processors},clausewise", download_method=None, verbose=False, **options
    )


@pytest.mark.parametrize(
    ("model", "processors"),
    [
        ("stanza", "tokenize,pos,lemma,depparse"),
        ("stanza", "tokenize"),
        ("fast", "tokenize"),
        ("none", "tokenize,pos,lemma,depparse"),
    ],
)
def test_the_processor_gives_sentences_their_frames(labellers, model, processors):
    nlp = with_processor(processors, clausewise_model=labellers / model)
    texts = [
        "Der Hund sucht den Mann zum Baum. Der Lehrer malt den Mann zum Berg.",
        "",
        "Der Mann holt den Wagen.",
    ]
    docs = nlp.bulk_process(texts)
    assert [[str(frame) for one in doc.sentences for frame in one.frames] for doc in docs] == [
        [
            "suchen.01 [A0: Der Hund] [A1: den Mann] [DIR: zum Baum]",
            "malen.01 [A0: Der Lehrer] [A1: den Mann] [DIR: zum Berg]",
        ],
        [],
        ["holen.01 [A0: Der Mann] [A1: den Wagen]"],
    ]
    sentence = nlp(texts[0]).sentences[0]
    (frame,) = sentence.frames
    goal = frame.arguments[2]
    assert (frame.predicate, goal.head) == (sentence.words[2], sentence.words[7])
    assert [word.text for word in goal.words] == ["zu", "dem", "Baum"]
    assert nlp("").sentences == []


def test_the_processor_says_what_it_lacks(labellers, stored_parser):
    with pytest.raises(ClausewiseError, match="clausewise_model=FOLDER"):
        with_processor("tokenize")
    options = {"clausewise_model": labellers / "none"}
    with pytest.raises(ClausewiseError, match="the model has no parser"):
        with_processor("tokenize", **options)("Der Hund sucht den Mann.")
    nlp = with_processor("tokenize", clausewise_parser=stored_parser, **options)
    assert nlp("Der Hund sucht den Mann.").sentences[0].frames[0].sense == "suchen.01"

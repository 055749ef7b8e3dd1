"""Damage a model in one place after another, with valid checksums, and use each result.

Run as a child process, since the failure to fear is a crash. The arguments are the model, the
stored models' folder, a scratch folder, and how many kinds of damage to try in each place.
"""

import faulthandler
import json
import os
import random
import sys
import warnings
from functools import cache
from pathlib import Path

import numpy as np

import clausewise as cw
from clausewise import store
from clausewise.alignment.aligner import load_aligner
from clausewise.corpus.formats.io import read_treebank
from clausewise.errors import InputError
from clausewise.syntax.loading import load_parser

ODD_VALUES = [None, "odd", -1, 0, 2**40, 0.5, float("nan"), [], {}, [[]]]


def array_damage(array, generator):
    yield "flattened or nested", array.ravel() if array.ndim > 1 else array[None]
    yield (
        "of another type",
        np.ones_like(array, np.int64 if array.dtype.kind == "f" else np.float32),
    )
    for axis in range(array.ndim):
        last = array.shape[axis] - 1
        yield f"emptied on {axis}", array.take([], axis)
        if last >= 0:
            yield f"cut on {axis}", array.take(range(last), axis)
            yield f"grown on {axis}", array.take([*range(last + 1), last], axis)
    if array.size:
        yield "zeroed", np.zeros_like(array)
        yield "reversed", array[::-1].copy()
        if array.dtype.kind == "f":
            extremes, columns = [np.nan, np.inf, -np.finfo(array.dtype).max, -1000], [...]
        else:
            top = np.iinfo(array.dtype).max
            extremes = [top, np.iinfo(array.dtype).min // 2, min(int(array.max()) + 1, top)]
            columns = [(..., at) for at in range(array.shape[-1])] if array.ndim > 1 else [...]
        for column in columns:
            for extreme in extremes:
                for rows in (generator.randrange(len(array)), slice(1, None)):
                    changed = array.copy()
                    changed[column][rows] = extreme
                    yield f"with {extreme} at {rows}, {column}", changed


def value_damage(value, generator):
    for odd in ODD_VALUES:
        yield f"as {odd}", odd
    if isinstance(value, list) and value:
        yield "cut", value[:-1]
        yield "grown", [*value, value[-1]]
        at = generator.randrange(len(value))
        for how, item in value_damage(value[at], generator):
            yield f"[{at}] {how}", [*value[:at], item, *value[at + 1 :]]
    if isinstance(value, dict):
        for key in generator.sample(sorted(value), min(len(value), 14)):
            yield f"without {key}", {other: value[other] for other in value if other != key}
            for how, item in value_damage(value[key], generator):
                yield f"[{key}] {how}", {**value, key: item}


def places(contents, prefix=""):
    for section in ("metadata", "arrays", "strings", "parts"):
        yield from ((prefix + name, section, contents[section], name) for name in contents[section])
    for name, part in contents["parts"].items():
        yield from places(part, f"{prefix}{name}.")


def damaged_copies(model, copy, most):
    """Each time that this yields, `copy` is the model with one new fault."""
    generator, manifest = random.Random(0), store._read_manifest(model)
    copy.mkdir()
    for file in manifest["checksums"]:
        os.link(model / file, copy / file)

    def seal():
        sealed = {**manifest, "manifest_checksum": store._manifest_checksum(manifest)}
        (copy / store.MANIFEST).write_text(json.dumps(sealed))

    for place, section, entries, name in list(places(manifest["contents"])):
        sound = entries[name]
        if section == "arrays":
            kinds = list(array_damage(np.load(model / sound), generator))
        elif section == "parts":
            kinds = []
        else:
            value = sound if section == "metadata" else json.loads((model / sound).read_bytes())
            kinds = list(value_damage(value, generator))
        kinds.append(("missing", None))
        for how, value in generator.sample(kinds, min(most, len(kinds))):
            if how == "missing":
                del entries[name]
            elif section == "metadata":
                entries[name] = value
            else:
                file = copy / "damaged.npy"
                file.unlink(missing_ok=True)
                np.save(file, value) if section == "arrays" else file.write_text(json.dumps(value))
                entries[name], manifest["checksums"][file.name] = file.name, store._checksum(file)
            seal()
            yield place, how
            entries[name] = sound


@cache
def trees(path):
    return read_treebank(path).select(np.arange(3))


def use(model, kind, stored, place):
    german, english = trees(stored / "de.conllu"), trees(stored / "en.conllu")
    if kind == "translator":
        translator = cw.Translator.load(model)
        part, systems = place.split(".")[0], translator.systems
        users = [name for name in systems if part in systems[name].recipe.parts()]
        for system in users[-2:] or systems:
            if not systems[system].recipe.aeps or "phrase" in systems:
                translator.translate(german, system)
    elif kind == "role labeller":
        cw.label(model, stored / "de.conllu").roles()
    elif kind == "aligner":
        load_aligner(model).align(english.tokens(), german.tokens()).symmetrised("intersection")
    else:
        list(load_parser(model).parse([one.text() for one in [*german, *english]], 1))


def main(model, stored, copy, most):
    kind = store._read_manifest(model)["kind"]
    use(model, kind, stored, "")
    warnings.simplefilter("error", RuntimeWarning)
    for place, how in damaged_copies(model, copy, most):
        print(f"{place} {how}: ", end="", flush=True)
        faulthandler.dump_traceback_later(120, exit=True)
        try:
            use(copy, kind, stored, place)
            print("used")
        except InputError as error:
            print("refused" if error.path == copy else f"does not name the model: {error}")
        except Exception as error:
            print(repr(error)[:200])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]), int(sys.argv[4]))

"""The learner as a process of its own, so that training never holds up the page.

It only reads the database, and it ends when its standard input closes, as the server's death does
too. Its results come back pickled on a private pipe; no pickle is ever stored or read from a file.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import IO, Any, cast

from clausewise.annotation.contents import Files
from clausewise.annotation.learning.learner import Learner, Learnt, Update
from clausewise.annotation.store import Store

_POLL_SECONDS = 2  # for the changes of another server
_KEEP_SECONDS = 30


class Background:
    """The server's end. `receive` is called on a thread of its own."""

    def __init__(self, files: Files, receive: Callable[[Update], None]) -> None:
        self._files, self._receive, self._is_closed = files, receive, False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, files.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the server, which then closes this.
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def wake(self) -> None:
        with suppress(OSError):
            os.write(self._input.fileno(), b".")

    def close(self) -> None:
        self._is_closed = True
        self._process.kill()
        self._process.wait()
        self._reader.join()
        self._input.close()

    def _read(self) -> None:
        with cast(IO[bytes], self._process.stdout) as stream:
            while size := int.from_bytes(stream.read(8)):
                if len(message := stream.read(size)) < size:
                    break
                unpickler = _Unpickler(BytesIO(message))
                unpickler.files = self._files
                if unpickler.load() == self._files.contents:  # or else the parts would differ
                    self._receive(unpickler.load())
        if not self._is_closed:
            self._receive({"failure": "its process has ended, and restarts at the next change"})


def _shared(files: Files) -> list[Any]:
    """The large parts that both processes have read, which a message therefore only points to."""

    def parts(value: Any) -> Iterator[Any]:
        if is_dataclass(value):
            yield value
            for one in fields(value):
                yield from parts(getattr(value, one.name))

    return [*parts(files.start), *parts(files.knowledge)]


class _Pickler(pickle.Pickler):
    places: dict[int, int]

    def persistent_id(self, value: object) -> int | None:
        return self.places.get(id(value))


class _Unpickler(pickle.Unpickler):
    files: Files

    def persistent_load(self, place: int) -> Any:
        return _shared(self.files)[place]


def _learn_forever(folder: Path, output: IO[bytes], woken: threading.Event) -> None:
    store = Store(folder)
    files = Files(folder, store.contents, store.seed)
    learner, learnt, kept, kept_at = Learner(store, files), Learnt(), -1, -float("inf")
    places: dict[int, int] = {}

    def send(update: Update) -> None:
        pickler = _Pickler(message := BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.places = places
        pickler.dump(files.contents)
        pickler.dump(update)
        output.writelines([message.tell().to_bytes(8), message.getbuffer()])
        output.flush()

    while True:
        woken.clear()
        try:
            if learner.is_behind and store.contents == files.contents:
                places |= {id(part): place for place, part in enumerate(_shared(files))}
                for update in learner.round():
                    learnt = replace(learnt, **update)
                    send(update | {"failure": None})
        except BrokenPipeError:
            return
        except Exception as error:  # The person can go on with the last model.
            traceback.print_exc()
            learner.clock = store.clock
            send({"failure": str(error) or type(error).__name__})
        if learnt.clock > kept and time.monotonic() > kept_at + _KEEP_SECONDS:
            learnt.keep(files)
            kept, kept_at = learnt.clock, time.monotonic()
        woken.wait(_POLL_SECONDS)


def _watch_server(woken: threading.Event) -> None:
    while os.read(0, 4096):
        woken.set()
    os._exit(0)


if __name__ == "__main__":
    event, results = threading.Event(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing that is printed gets among the results
    threading.Thread(target=_watch_server, args=[event], daemon=True).start()
    _learn_forever(Path(sys.argv[1]), results, event)

"""Clause structure across languages, learnt from parsed and word-aligned parallel text.

`__init__.pyi` lists the public API, and docs/library.md shows it in use. Each name is imported on
first use, so that the command line starts fast.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

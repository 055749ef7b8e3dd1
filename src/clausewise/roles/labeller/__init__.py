"""The monolingual labeller (Kozhevnikov and Titov 2013, section 3.3)."""

"""Bootstrapping by joint inference (Kozhevnikov and Titov 2013, section 2)."""

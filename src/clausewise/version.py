"""The release, here so that it is known where the package is not installed, as under conda."""

VERSION = "0.5.0"

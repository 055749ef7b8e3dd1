"""The public API. Import its names from `clausewise` itself."""

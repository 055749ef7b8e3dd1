"""A run's report, as an HTML page and as a Markdown page."""

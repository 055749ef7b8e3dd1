"""The annotation page: its server, and in `static/` the page itself."""

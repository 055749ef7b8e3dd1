"""Counting the translations that change the meaning."""

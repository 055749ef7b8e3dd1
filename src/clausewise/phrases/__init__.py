"""Phrase-based translation: phrase table, language models, decoder and tuning."""

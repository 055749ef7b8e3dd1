"""How sentences, words and roles map back to the text that they came from."""

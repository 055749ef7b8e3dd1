"""The rules that keep the verb, subject, object and negation of each clause."""

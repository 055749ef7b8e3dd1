"""Feature hashing and linear models."""

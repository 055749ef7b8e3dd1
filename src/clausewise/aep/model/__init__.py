"""The model that predicts a German clause's AEP."""

"""Trains the tagger on texts with findings."""

"""The one-pass tagger."""

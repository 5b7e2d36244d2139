"""Trains the aspect detector: graph, teacher and student."""

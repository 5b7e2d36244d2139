"""Metrics, benchmark suites and speed measurements."""

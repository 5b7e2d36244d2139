"""What a set of reviews says: the figures behind the printed summary and the report."""

from zero_shot_absa.summary.summary import Summary

__all__ = ["Summary"]

"""The report: one HTML file that works offline."""

from zero_shot_absa.report.page import write_report

__all__ = ["write_report"]

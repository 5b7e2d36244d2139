"""The report: one HTML file that works offline."""

from zero_shot_absa.report.page import check_report_path, write_report

__all__ = ["check_report_path", "write_report"]

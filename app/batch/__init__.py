"""The job behind `absa analyze`: files of reviews in, saved findings and a summary out."""

"""The zero-shot-absa pipeline: text and offsets in, findings out."""

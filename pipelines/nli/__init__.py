"""ABSA cast as natural language inference: section 3.1 of the CORN paper."""

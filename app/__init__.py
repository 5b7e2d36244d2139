"""Zero-shot aspect-based sentiment analysis."""

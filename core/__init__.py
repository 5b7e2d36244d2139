"""What every other part shares: records, sentences, categories, data sources and cards."""

"""Post-trains CORN on RNLI or any other NLI dataset."""

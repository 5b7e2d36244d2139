"""Review NLI: an NLI dataset made from raw reviews by rules (CORN, section 3.2)."""

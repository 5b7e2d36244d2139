"""The hypotheses that cast ABSA as NLI, shared by the pipeline and RNLI's `prompts` config."""

HAS = "{entity} has {aspect}."
GOOD = "The {aspect} is good."
BAD = "The {aspect} is bad."
GREAT = "{aspect} is great."

"""The engines that run a tagger. They take and give arrays, and share all decoding."""

"""One Accelerate loop, and an entry point for each model."""

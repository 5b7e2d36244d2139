"""CORN: an encoder post-trained on review NLI with a supervised contrastive loss."""

# The plain recipe, and the shipped tagger's first stage.
backbone: sentence-transformers/all-MiniLM-L6-v2
backbone_revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
epochs: 5
batch_size: 32
learning_rate: 2.0e-4
head_learning_rate: 1.0e-3
weight_decay: 0.05
untidy: 0.1
masking: 0.04

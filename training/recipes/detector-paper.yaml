# The paper's recipe: one teacher, and a student on a stock BERT-family encoder.
backbone: sentence-transformers/all-MiniLM-L6-v2
backbone_revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
tagger_weight: 0.0
max_steps: 400
learning_rate: 1.0e-4
head_learning_rate: 3.0e-3
dropout: 0.0
validate_every: 400

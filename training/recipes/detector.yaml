# The detector with two teachers. The student starts from the shipped tagger's encoder.
backbone: default
tagger_weight: 0.65
max_steps: 400
learning_rate: 1.0e-4
head_learning_rate: 3.0e-3
dropout: 0.0
validate_every: 400

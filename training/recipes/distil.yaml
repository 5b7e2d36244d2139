# The shipped tagger's third stage: give the second stage's folder as --backbone.
teacher: accurate
sentences: 55000
max_steps: 2800
validate_every: 2800
batch_size: 48
learning_rate: 2.0e-4
head_learning_rate: 5.0e-4
dropout: 0.0
untidy: 0.08
typos: 0.05
swap: 0.1
masking: 0.02
seed: 2
save_every: 500

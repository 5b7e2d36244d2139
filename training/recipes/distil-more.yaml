# The shipped tagger's last stage: give the third stage's folder as --backbone.
teacher: accurate
sentences: 170000
aspect_cut: 0.7
epochs: 1
batch_size: 48
learning_rate: 2.0e-4
head_learning_rate: 5.0e-4
dropout: 0.0
untidy: 0.08
typos: 0.05
swap: 0.1
masking: 0.02
seed: 3
save_every: 500
repeat:
  adjacent: 3
  contrasts: 3
  far_opinions: 3
  idioms: 3
  negation: 3
  neutral_mentions: 3
  plain_facts: 3
  sarcasm: 3
  senses: 3
  slang_praise: 3

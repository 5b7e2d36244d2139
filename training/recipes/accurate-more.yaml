# The accurate tagger's second stage: give the first stage's folder as --backbone.
lora_rank: 12
adapter: true
aspect_cut: 0.75
epochs: 2
learning_rate: 5.0e-4
head_learning_rate: 5.0e-4
warmup: 0.03
weight_decay: 0.01
dropout: 0.0
untidy: 0.06
typos: 0.03
masking: 0.01
seed: 1
save_every: 100
repeat:
  adjacent: 2
  contrasts: 2
  far_opinions: 2
  idioms: 2
  negation: 2
  neutral_mentions: 2
  plain_facts: 2
  senses: 2
  slang_praise: 2

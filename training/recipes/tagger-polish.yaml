# The shipped tagger's second stage: give the first stage's folder as --backbone. It is one more
# epoch at a low rate, in which the model-written hard sentences come up more often.
epochs: 1
learning_rate: 5.0e-5
head_learning_rate: 2.0e-4
seed: 1
repeat:
  adjacent: 6
  contrasts: 6
  far_opinions: 6
  idioms: 6
  plain_facts: 6
  sarcasm: 3
  senses: 6
  slang_praise: 6

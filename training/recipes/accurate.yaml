# The accurate tagger: LoRA on DeBERTa-v3-base, saved as an adapter.
backbone: cross-encoder/nli-deberta-v3-base
backbone_revision: 6c749ce3425cd33b46d187e45b92bbf96ee12ec7
lora_rank: 12
adapter: true
reach: 32
epochs: 1
learning_rate: 6.0e-4
head_learning_rate: 1.0e-3
weight_decay: 0.01
dropout: 0.0
untidy: 0.06
masking: 0.0
save_every: 100

# Your domain from a few corrected rows, given as --data: LoRA on the default tagger.
backbone: default
lora_rank: 8
replay: 50
max_steps: 150
batch_size: 16
validate_every: 150
learning_rate: 3.0e-4
head_learning_rate: 2.0e-4

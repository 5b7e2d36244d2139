# A small NLI model, post-trained on two CPU cores.
backbone: cross-encoder/nli-MiniLM2-L6-H768
backbone_revision: b95119ce93d3e065de6214e38cd4a97b0f2f2c6d
data_config: prompts
loss: scl
temperature: 0.1
max_length: 192
max_steps: 800
batch_size: 32
learning_rate: 5.0e-5
validate_every: 400
save_every: 100

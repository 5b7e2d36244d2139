# Your domain without labels: the accurate tagger teaches the default one on your --reviews.
backbone: default
teacher: accurate
sentences: 5000
replay: 1000
epochs: 2
learning_rate: 5.0e-5
head_learning_rate: 2.0e-4
dropout: 0.0
masking: 0.0

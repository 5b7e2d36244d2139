"""The knowledge-graph aspect detector of Zheng, Cai and Li (2022)."""

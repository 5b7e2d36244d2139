"""The models, their configs and their losses."""

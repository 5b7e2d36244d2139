"""`accelerate launch -m zero_shot_absa.training.corn`."""

from zero_shot_absa.training.launch import run_trainer

if __name__ == "__main__":
    run_trainer("corn")

"""`accelerate launch -m zero_shot_absa.training.detector`."""

from zero_shot_absa.training.launch import run_trainer

if __name__ == "__main__":
    run_trainer("detector")

"""Train the starter model on the starter takes: `python models/make.py`."""

from kinegest.model import train
from kinegest.model_file import save_model
from kinegest.places import STARTER_MODEL
from kinegest.starter import starter_gestures

if __name__ == "__main__":
    save_model(train(starter_gestures()), STARTER_MODEL)

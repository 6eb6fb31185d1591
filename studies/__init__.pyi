from .experiments import run_study as run_study
from .runs.evaluation import evaluate as evaluate
from .runs.explanation import explain as explain
from .runs.prediction import predict as predict
from .runs.prediction import write_predicted_gaf as write_predicted_gaf
from .runs.run import Run as Run
from .runs.training import train as train
from .snapshots import create_snapshot as create_snapshot

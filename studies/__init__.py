"""Training a snapshot, predicting and evaluating; the paper's experiments."""

lazy from .enrichment.analysis import enrich as enrich
lazy from .experiments import run_study as run_study
lazy from .linking.clades import clade_presence as clade_presence
lazy from .linking.partners import links as links
lazy from .linking.picture import plot_profiles as plot_profiles
lazy from .runs.evaluation import evaluate as evaluate
lazy from .runs.explanation import explain as explain
lazy from .runs.gaf import write_predicted_gaf as write_predicted_gaf
lazy from .runs.prediction import predict as predict
lazy from .runs.run import Run as Run
lazy from .runs.training import train as train
lazy from .snapshots import create_snapshot as create_snapshot

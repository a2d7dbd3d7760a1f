"""Does filtering help search on this corpus? Systems are scored on one matrix, and compared."""

from docfreq_index.experiment.changes import Change
from docfreq_index.experiment.plan import Plan
from docfreq_index.experiment.results import Experiment
from docfreq_index.experiment.running import run_experiment
from docfreq_index.experiment.saving import save_experiment

__all__ = ["Change", "Experiment", "Plan", "run_experiment", "save_experiment"]

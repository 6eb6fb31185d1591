-- One row per finding of one study.
from study_findings where study = $study

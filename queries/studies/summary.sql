-- One row per term set and setting of one study.
from study_summary where study = $study

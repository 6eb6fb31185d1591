-- One row per notice on a release up to the pinned day.
select source, date, kind, message from notices where date <= _pinned_day()

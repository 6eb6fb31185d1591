"""Metrics, their intervals, cross-validation and calibration."""

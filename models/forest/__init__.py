"""The paper's random forest."""

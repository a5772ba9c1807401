"""The two-stage ART strategy as published, and `cluster`. The other paper's method is `engine.baseline`."""

"""The numbers of the engine that are not fitted, each with its reason."""

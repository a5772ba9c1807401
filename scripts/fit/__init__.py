"""Fitting the engine's weights. Each part is a module with `fit(data: Path)`, which writes into `engine/weights/`."""

"""Tell apart different persons with the same name, by the contexts of their mentions."""

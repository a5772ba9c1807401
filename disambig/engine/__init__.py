"""The engine: no Django, no I/O."""

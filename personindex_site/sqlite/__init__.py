"""Django's SQLite backend, with a quicker wait for the lock."""

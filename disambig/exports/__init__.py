"""An index as rows and files: one writer for the command and the browser."""

EXTRAS = ("csv", "xlsx", "counts", "register")  # what can be written beside the three CSV files

"""An index as rows and files: one writer for the command and the browser."""

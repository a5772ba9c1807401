"""The W3C Reconciliation Service API 0.2, over a project's stored index."""

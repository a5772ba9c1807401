"""The Reconciliation Service API 0.2, both ways.

As a service, `catalogue` and `queries` answer for a project's index. As a client, `lookups` asks the `services` that
the installation lists about the project's persons.
"""

"""The Django site and the `personindex` command."""

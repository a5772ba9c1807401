"""The whole way from files to an index with no database: what the command and the Python call share."""

from disambig.indexing.calls import index_files, index_table, index_texts
from disambig.indexing.index import Index, build_index

__all__ = ["Index", "build_index", "index_files", "index_table", "index_texts"]

"""Workbooks: xlsx, xls, xlsb and ods."""

from disambig.sheets.workbook.launch import is_workbook, read_workbook

__all__ = ["is_workbook", "read_workbook"]

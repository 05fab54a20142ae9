"""Whose answers scored what: the board, comparisons, items, exports and the audit, for every suite."""

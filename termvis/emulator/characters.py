"""The rules for characters, which the emulator shares with the rail."""

from termvis.data.characters import MAX_CELL_BYTES, joins, widens, width

__all__ = ["MAX_CELL_BYTES", "joins", "widens", "width"]

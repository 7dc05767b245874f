"""The board: every host on one screen, or as plain sentences."""

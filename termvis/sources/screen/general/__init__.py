"""The general reader: what agent CLIs have in common, read with no profile. The generic profile has its rules."""

"""What the soul remembers of a project. docs/memory.md describes it."""

from termvis.memory.layers import Memory
from termvis.memory.records import Hit, Layer, Recollection, Record
from termvis.memory.repository import project_of

__all__ = ["Hit", "Layer", "Memory", "Recollection", "Record", "project_of"]

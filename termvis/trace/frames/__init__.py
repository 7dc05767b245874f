"""A trace's frames: their index, their pictures and their soul."""

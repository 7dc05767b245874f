"""The git work tree: its branch, and what changed in a turn. It runs nothing that a repository names."""

"""Plain values that every part uses: text, screens and JSON."""

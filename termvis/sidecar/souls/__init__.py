"""The souls that a sidecar holds, with their settings, memories and viewers."""

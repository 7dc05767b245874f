"""The user's own images, in a terminal. The rail imports `sources` alone, since the rest needs Pillow or chafa."""

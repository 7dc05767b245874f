"""Connecting hosts to termvis: what goes into their folders, and putting it there and taking it out."""

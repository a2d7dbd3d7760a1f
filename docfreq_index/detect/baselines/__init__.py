"""Simpler methods, to measure the default one against."""

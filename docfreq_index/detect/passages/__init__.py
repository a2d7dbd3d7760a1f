"""Measuring: how many documents share the passage in which each token stands. No opinions here."""

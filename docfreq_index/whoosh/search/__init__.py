"""Queries and results that know what is template."""

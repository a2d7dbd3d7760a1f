"""Recognising and cutting known templates, one document at a time."""

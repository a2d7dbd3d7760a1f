"""A django-haystack engine: set `ENGINE` to `docfreq_haystack.backend.DocfreqEngine`."""

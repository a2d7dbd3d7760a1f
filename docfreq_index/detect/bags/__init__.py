"""Finding templates in counts that have no word order."""

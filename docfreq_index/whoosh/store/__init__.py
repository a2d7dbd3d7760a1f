"""What is on disk: segments, their caches, and the analysis that is kept with an index."""

"""Tests on real search engines, which `make test-engines` runs."""

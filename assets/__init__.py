"""Bundled models, the sample text and the themes."""

"""Widgets, focus and text entry. It knows nothing of boards or models."""

"""Posters: their design, their saved description, what they keep private, and their styles."""

"""Posters and films. Every mark in them comes from a real ball, peg or probability."""

"""The transformer, written once for numpy and torch. Start with transformer.py."""

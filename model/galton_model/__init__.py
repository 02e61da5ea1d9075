"""A character-level GPT: its text, its transformer, its training and its file.

Reading a text or a model's card needs only numpy; torch is imported by `transformer` and by what runs it.
"""

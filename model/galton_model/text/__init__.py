"""From files to clean text, and from text to tokens. A token is one character."""

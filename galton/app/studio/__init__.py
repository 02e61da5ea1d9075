"""The studio, where prints and clips are designed. It takes the whole window."""

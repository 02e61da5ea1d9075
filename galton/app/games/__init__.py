"""The screen of Real or made up?, which has the whole window so that a room can read it."""

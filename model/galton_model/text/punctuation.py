"""The marks that end a sentence."""

STOPS = ".!?…؟।"  # a space follows these
UNSPACED_STOPS = "。！？"
CLOSERS = "\"'”’»«」』)"  # which may follow a stop
SENTENCE_END = rf"(?:[{STOPS}][{CLOSERS}]*(?=\s)|[{UNSPACED_STOPS}][{CLOSERS}]*)"  # up to any space

LONGEST_VERSE = 80  # characters in an average line. Longer lines are paragraphs, which are made of sentences

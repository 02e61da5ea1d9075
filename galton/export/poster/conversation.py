"""A conversation from the window, as the text of a card."""

from collections.abc import Iterable

OWN_NAMES = ("You", "Me", "Guest")  # for the user in a conversation: the first that no speaker has
# The labels of a conversation from the window end in a space of their own. It lets a name be anything, and asks for
# the window's arrangement, while every other text is set as it is on the posters that have been saved.
LABEL_END = ":\N{FOUR-PER-EM SPACE}"


def chat_text(messages: Iterable[tuple[str, str]]) -> str:
    """The text that a card sets as a conversation. Each message is a name, and what was said."""
    return "\n".join(name + LABEL_END + " ".join(said.split()) for name, said in messages)

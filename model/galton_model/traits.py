"""What training must know of a bundled model, and can't find in its file.

A poster knows a model by the fingerprint of its file, so those files can't gain a field. Whoever makes a new base
declares it here. `Checkpoint.load(path).fingerprint` gives the key.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Traits:
    """The defaults are those of any model that isn't declared, such as a user's own."""

    is_base: bool = False  # it learned a language from books, so it is taken not to have read the user's text
    spells_poorly: bool = False  # it can't spell most of a text's words, so its n-gram table must learn them


DECLARED = frozendict(
    {
        "7af5df85bc0c6867": Traits(is_base=True),  # english
        "64e5b515e3570803": Traits(is_base=True),  # prose
        "29f59c2fa3230b34": Traits(is_base=True, spells_poorly=True),  # europe, which is spread over six languages
        "5bc70191c55dc229": Traits(spells_poorly=True),  # names, which knows no other words
    }
)

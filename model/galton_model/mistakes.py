"""The one kind of error that is meant for people to read."""


class Mistake(Exception):
    """Something that the user can put right. The message is one line that names the cause."""


def require_range(name: str, value: float, least: float, most: float) -> None:
    """Refuse a value outside `least..most`, or one that is not a number."""
    if not least <= value <= most:
        raise Mistake(f"{name} must be from {least:,} to {most:,}, not {value}.")

"""The first seconds: gibberish, and then a GPT takes over."""

from galton.scene.player import Player

CAPTIONS = "Random pegs write gibberish.", "Now a GPT tilts the pegs, and the same balls write."
GIBBERISH_SECONDS = 4.5
QUICKENING_SECONDS = 5.0  # from then until the usual speed
CAPTION_SHARE = 0.75  # of that time, for which the second caption shows
GIBBERISH_SPEED, FIRST_SPEED = 2.0, 0.7  # as multiples of the usual


class Opening:
    """Hands the pegs to the GPT after a while, and says what is going on."""

    def __init__(self) -> None:
        self.handed_over: float | None = None  # the scene's time when the GPT took the pegs
        self.over = False
        self.caption = CAPTIONS[0]
        self.speed = GIBBERISH_SPEED  # brisk for the gibberish, and then slow for the first words

    def advance(self, player: Player) -> None:
        time = player.scene.time
        if self.handed_over is None:
            if time > GIBBERISH_SECONDS and not player.scene.paused:
                player.begin(mode="gpt")
                self.handed_over = time
                self.caption = CAPTIONS[1]
            return
        share = (time - self.handed_over) / QUICKENING_SECONDS
        self.speed = FIRST_SPEED ** max(0.0, 1 - share * share)
        self.over = share >= 1
        if share > CAPTION_SHARE:
            self.caption = ""

"""Who plays a game, and who has won it."""

from collections.abc import Mapping

ALONE = "You"
TEAMS = frozendict({1: "Just me", 2: "2 teams", 3: "3 teams", 4: "4 teams"})


def players_for(teams: int) -> list[str]:
    return [ALONE] if teams == 1 else [f"Team {number}" for number in range(1, teams + 1)]


def result(scores: Mapping[str, int]) -> str:
    winners = [name for name, score in scores.items() if score == max(scores.values())]
    if len(winners) > 1:
        return f"A draw: {', '.join(winners[:-1])} and {winners[-1]}."
    return "You win!" if winners == [ALONE] else f"{winners[0]} wins!"

"""Times the command beside OpenSpiel's alpha-beta on Connect Four. It needs `open_spiel`."""

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]
from open_spiel.python.algorithms import minimax  # type: ignore[import-not-found, import-untyped, unused-ignore]
from timing import HEADING, first_word, row, timed


def winner_by_open_spiel() -> str:
    value, _ = minimax.alpha_beta_search(pyspiel.load_game("connect_four(columns=4,rows=5)"))
    return "draw" if value == 0 else "Red" if value > 0 else "Yellow"


if __name__ == "__main__":
    print(HEADING)
    ours = timed(lambda: first_word("connect-four", "--set", "w=4", "--set", "h=5"))
    row("connect-four, 4 x 5", ours, "OpenSpiel", timed(winner_by_open_spiel), "5x")

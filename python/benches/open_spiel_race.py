"""Times the package beside OpenSpiel's alpha-beta on Connect Four. It needs `open_spiel`."""

import time

import bestplay
import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]
from open_spiel.python.algorithms import minimax  # type: ignore[import-not-found, import-untyped, unused-ignore]


def main() -> None:
    began = time.perf_counter()
    ours = bestplay.game("connect-four").with_options(w=4, h=5).solve().best
    between = time.perf_counter()
    theirs, _ = minimax.alpha_beta_search(pyspiel.load_game("connect_four(columns=4,rows=5)"))
    ended = time.perf_counter()
    assert ours == theirs, (ours, theirs)
    print(f"bestplay {between - began:.3f} s, OpenSpiel {ended - between:.3f} s")


if __name__ == "__main__":
    main()

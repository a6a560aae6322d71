"""Nothing crashes or hangs the interpreter."""

import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import bestplay
import pytest

ENDLESS = "state x: 0..(1 << 60)  move on { x += 1 }  goal x < 0  minimize moves"

circle = []
circle.append(circle)
ODD = [
    None,
    -1,
    2**64,
    10**400,
    1.5,
    float("nan"),
    "",
    "\ud800",
    "\0",
    b"\xff",
    [],
    [[]],
    [None],
    circle,
    {},
    {1: 2},
    object(),
]


def test_odd_arguments_give_an_answer_or_our_error():
    rules = bestplay.game("poj-3624")
    solution = bestplay.game("hanoi").solve("3 2")
    calls = [
        bestplay.game,
        bestplay.load,
        bestplay.Rules,
        rules.solve,
        rules.solve_all,
        rules.generate,
        rules.stress,
    ]
    calls += [solution.count_modulo, solution.nth_play, solution.samples, solution.replay, solution.picture]
    calls += [lambda odd: rules.check(odd, odd), lambda odd: rules.with_options(x=odd)]
    calls += [
        lambda odd, name=name: rules.with_limits(**{name: odd})
        for name in ("threads", "memory", "timeout", "progress")
    ]
    for game in map(bestplay.game, ("poj-3624", "labyrinth", "poj-1163", "lcs", "raiden", "hide-and-seek")):
        calls.append(lambda odd, game=game: game.solve(dict.fromkeys(game.inputs, odd)).best)
        calls.append(lambda odd, game=game: game.solve({game.inputs[-1]: [odd, odd]}).best)
    refused = 0
    for call, odd in itertools.product(calls, ODD):
        try:
            call(odd)
        except bestplay.Error:
            refused += 1
    assert refused > len(calls) * len(ODD) * 0.8


def test_what_no_memory_holds_is_refused():
    with pytest.raises(bestplay.LimitError):
        _ = bestplay.game("hide-and-seek").solve(n=10**18, k=0).play
    with pytest.raises(bestplay.LimitError):
        bestplay.game("hanoi").solve("3 2").samples(10**18)


def test_deep_rules_fit_a_thread_with_a_small_stack():
    code = """if True:
        import threading, bestplay
        threading.stack_size(64 << 10)
        deep = "state x: 0..1  move m { x = 1 }  goal " + "(" * 90 + "x == 1" + ")" * 90 + " minimize moves"
        thread = threading.Thread(target=lambda: print(bestplay.Rules(deep).solve().best))
        thread.start()
    """
    assert subprocess.check_output([sys.executable, "-c", code]) == b"1\n"


def test_limits_stop_a_search():
    with pytest.raises(bestplay.LimitError) as caught:
        _ = bestplay.Rules(ENDLESS).with_limits(timeout=0.1).solve().best
    assert caught.value.limit == "time"


def test_a_limit_carries_the_best_play_so_far():
    rules = bestplay.Rules("""
        state done: 0..(1 << 40) - 1
        move take(j: 0..39) as "{j}" {
            require not bit(done, j)
            cost += 1 + done * (j + 1) % 97; done |= 1 << j
        }
        goal done == (1 << 40) - 1
        minimize cost
    """)
    with pytest.raises(bestplay.LimitError) as caught:
        _ = rules.with_limits(timeout=2).solve().best
    done = cost = 0
    for j in map(int, caught.value.play):
        cost += 1 + done * (j + 1) % 97
        done ^= 1 << j
    assert (done, cost) == (2**40 - 1, caught.value.best)


def test_progress_comes_on_our_thread_and_can_cancel():
    def progress(now):
        raise StopIteration(threading.current_thread(), now.seconds > 0)

    with pytest.raises(StopIteration) as caught:
        _ = bestplay.Rules(ENDLESS).with_limits(progress=progress).solve().best
    assert caught.value.args == (threading.current_thread(), True)


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_ctrl_c_stops_a_search_and_its_thread():
    """The timer's thread can only run if the search has released the lock."""
    # A shell starts a background job with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        _ = bestplay.Rules(ENDLESS).with_limits(timeout=30).solve().best
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.01:
            return
    pytest.fail("the search goes on")


def test_threads_share_rules_a_solution_and_an_iterator():
    rules = bestplay.game("hanoi")
    solution = rules.solve("4 7")
    plays = solution.plays()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda disks: rules.solve(pegs=3, disks=disks).best, range(1, 9))) == [
            2**n - 1 for n in range(1, 9)
        ]
        shares = list(pool.map(lambda _: (solution.best, [tuple(play) for play in plays]), range(8)))
    taken = [play for _, share in shares for play in share]
    assert {best for best, _ in shares} == {25}
    assert len(taken) == len(set(taken)) == solution.count

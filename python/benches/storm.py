"""Times the command beside Storm on games with chance, building included. It needs `stormpy`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import stormpy  # type: ignore[import-not-found, import-untyped, unused-ignore]

COMMAND = os.environ.get("BESTPLAY", str(Path(sys.executable).with_name("bestplay")))
FACES = range(1, 7)
JUMPS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
JUMPS |= {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


def model(kind: str, module: Iterable[str], rewards: str, goal: str) -> str:
    lines = "\n".join(module)
    return f'{kind}\nmodule game\n{lines}\nendmodule\nrewards {rewards} endrewards\nlabel "over" = {goal};'


def die(updates: Iterable[str]) -> str:
    return " + ".join(f"1/6: {update}" for update in updates)


def sushi(n: int) -> str:
    roll = (
        f"[] a+b+c>0 -> a/{n}: (a'=a-1) + b/{n}: (b'=b-1)&(a'=a+1) + c/{n}: (c'=c-1)&(b'=b+1)"
        f" + ({n}-a-b-c)/{n}: true;"
    )
    return model("dtmc", [f"a: [0..{n}]; b: [0..{n}]; c: [0..{n}] init {n};", roll], "true: 1;", "a+b+c=0")


def chutes() -> str:
    spins = [
        f"[] at={at} -> "
        + die(f"(at'={JUMPS.get(at + k, at + k) if at + k <= 100 else at})" for k in FACES)
        + ";"
        for at in range(100)
    ]
    return model("dtmc", ["at: [0..100];", *spins], "true: 1;", "at=100")


def pig() -> str:
    roll = die(["(stake'=0)", *(f"(stake'=min(100-banked, stake+{k}))" for k in FACES[1:])])
    module = [
        "banked: [0..100]; stake: [0..100];",
        f"[roll] banked+stake<100 -> {roll};",
        "[hold] banked+stake<100 & stake>0 -> (banked'=banked+stake)&(stake'=0);",
    ]
    return model("mdp", module, "[roll] stake=0: 1;", "banked+stake=100")


def yahtzee(boxes: int) -> str:
    """As in the catalogue, for up to 8 boxes."""
    dice = "+".join(f"d{face}" for face in FACES)
    pips = "+".join(f"{face}*d{face}" for face in FACES)
    most = "max(" + ",".join(f"d{face}" for face in FACES) + ")"
    worths = [f"{face}*d{face}" for face in FACES] + [f"({most}>={alike} ? {pips} : 0)" for alike in (3, 4)]
    cleared = "&".join(f"(d{face}'=0)" for face in FACES)
    over = "&".join(f"f{box}" for box in range(boxes))
    module = [f"d{face}: [0..5];" for face in FACES] + [f"f{box}: bool;" for box in range(boxes)]
    module += ["throws: [1..3]; picking: bool;"]
    module += [f"[] {dice}<5 & !({over}) -> " + die(f"(d{k}'=d{k}+1)&(picking'=false)" for k in FACES) + ";"]
    for k in FACES:
        module += [f"[] d{k}>0 & picking -> (d{k}'=d{k}-1);"]
        module += [f"[] d{k}>0 & {dice}=5 & throws<3 -> (d{k}'=d{k}-1)&(picking'=true)&(throws'=throws+1);"]
    module += [
        f"[fill{box}] {dice}=5 & !f{box} -> (f{box}'=true)&{cleared}&(throws'=1);" for box in range(boxes)
    ]
    return model("mdp", module, " ".join(f"[fill{box}] true: {worths[box]};" for box in range(boxes)), over)


def by_storm(text: str, aim: str, is_exact: bool) -> Fraction:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.prism")
        path.write_text(text)
        program = stormpy.parse_prism_program(str(path))
    question = stormpy.parse_properties(f'R{aim}=? [F "over"]', program)
    built = stormpy.build_model[stormpy.Rational if is_exact else float](program, question)
    environment = stormpy.Environment()
    environment.solver().force_soundness = not is_exact
    result = stormpy.model_checking(built, question[0], only_initial_states=True, environment=environment)
    return Fraction(str(result.get_value(built.initial_states[0])))


def main() -> None:
    board = f"100 {len(JUMPS)} " + " ".join(f"{start} {end}" for start, end in JUMPS.items())
    rows = [
        ("sushi", "100" + " 3" * 100, sushi(100), "", 10),
        ("yahtzee --set boxes=8", "", yahtzee(8), "max", 10),
        ("chutes", board, chutes(), "", 2),
        ("pig-alone", "", pig(), "min", 2),
    ]
    print("| Row | Ours | Storm | Speed-up | Target |\n|---|--:|--:|--:|---|")
    for game, given, text, aim, target in rows:
        ours, theirs = [], []
        for _ in range(3):
            started = time.perf_counter()
            answer = subprocess.check_output([COMMAND, "solve", *game.split()], input=given, text=True)
            between = time.perf_counter()
            value = by_storm(text, aim, is_exact=game == "chutes")
            ours.append(between - started)
            theirs.append(time.perf_counter() - between)
        if abs(Fraction(answer.strip()) / value - 1) > 1e-5:
            raise SystemExit(f"{game}: we have {answer.strip()}, and Storm has {float(value)}")
        own, other = sorted(ours)[1], sorted(theirs)[1]
        print(f"| {game} | {own * 1e3:.0f} ms | {other * 1e3:.0f} ms | {other / own:.2g}x | {target}x |")


if __name__ == "__main__":
    main()

//! Functions that people bring from other languages, and what is written here.

/// What to write in place of a call of `name`.
pub(super) fn advice(name: &str) -> Option<&'static str> {
    Some(match &*name.to_lowercase() {
        "sqrt" | "hypot" => "all numbers are whole; `isqrt(x)` is the root, rounded down",
        "sort" | "argsort" => {
            "for a constant array, `sorted(a)` has its values in order, and `order(a)` their indexes"
        }
        "power" | "exp" => "write `pow(a, b)`",
        "log" | "log2" | "log10" | "ilog2" => {
            "count the halvings in a loop: `while x > 1 { x /= 2; k += 1 }`"
        }
        "lcm" => "write `a / gcd(a, b) * b`",
        "floor" | "trunc" | "div" => "all numbers are whole, and `a / b` rounds down",
        "ceil" => "all numbers are whole; for a positive `b`, `(a + b - 1) / b` rounds up",
        "round" => "all numbers are whole; for a positive `b`, `(2 * a + b) / (2 * b)` rounds to the nearest",
        "mod" | "rem" | "divmod" => "write `a % b` for the remainder, and `a / b` for the quotient",
        "sign" | "sgn" | "signum" => "write `int(x > 0) - int(x < 0)`",
        "clamp" => "write `min(max(x, low), high)`",
        "bin" | "bit_count" | "count_ones" | "__builtin_popcount" => {
            "`popcount(a)` counts the bits that are set, and `bit(a, i)` tests one"
        }
        "length" | "size" | "strlen" => "write `len(a)`",
        "ord" => "`int(c)` gives a character's code",
        "chr" | "char" => "index a string, which counts from 1: `\"abc\"[k]`",
        "reverse" | "reversed" => {
            "write `for i in 1..n / 2 { swap(a[i], a[n + 1 - i]) }`, or read `a[n + 1 - i]`"
        }
        "contains" | "includes" => "write `any(i in 1..n: a[i] == x)`",
        "index" | "indexof" | "index_of" => "write `min(i in 1..n where a[i] == x: i)`",
        "append" | "push" | "push_back" | "pop" | "insert" | "remove" => {
            "an array keeps its size, so count its cells in use: `used += 1; a[used] = x`"
        }
        "copy" | "fill" | "memset" => "`a = b` copies an array, and `a = 0` fills it",
        "print" | "println" | "printf" => {
            "write `answer \"{best}\"`, or give a move a label: `move m as \"{x}\"`"
        }
        "rand" | "randint" => "for a roll, write `random(1..6)`; for a choice, `move m(k: 1..6)`",
        _ => return None,
    })
}

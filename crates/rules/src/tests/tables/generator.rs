//! Random games that are meant to have a table. Some break their own ranges, and some have a cycle.

use fastrand::Rng;

use crate::tests::generator::never;

struct Writer {
    random: Rng,
    /// Of `x`, which is meant for the axis.
    low: i64,
    high: i64,
    /// What the points are multiplied by, to need each width of cell.
    scale: i64,
    /// Every move shifts a row at one cost.
    is_regular: bool,
    /// With `_` for the points.
    scoring: &'static [&'static str],
}

const SCORES: [(&str, &[&str]); 9] = [
    ("minimize a", &["a += _"]),
    ("maximize a", &["a += _"]),
    ("maximize a", &["a += _", "a -= _"]),
    ("minimize a", &["a += _", "a -= _"]),
    ("minimize moves", &[""]),
    ("count plays", &[""]),
    ("maximize a then minimize b", &["a += _", "b += _"]),
    ("minimize highest a from 1 then b", &["a = max(a, _)", "b += _"]),
    ("maximize lowest a from 3", &["a = min(a, _)"]),
];

pub fn game(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let (score, scoring) = SCORES[random.usize(..SCORES.len())];
    let low = random.i64(-3..3);
    let is_long = random.u8(..3) == 0;
    let high = low + if is_long { random.i64(33..90) } else { random.i64(4..20) };
    let scale = [1, 1, 1, 300, 1 << 24, 1 << 40, 1 << 56][random.usize(..7)];
    // Only long rows of regular games are held as runs.
    let is_regular = random.u8(..6) < if is_long { 4 } else { 2 };
    Writer { random, low, high, scale, is_regular, scoring }.game(score)
}

impl Writer {
    fn game(&mut self, score: &str) -> String {
        let Writer { low, high, .. } = *self;
        let rows = self.random.i64(1..12);
        let (first_row, advance, last_row) =
            if self.random.bool() { (0, "r += 1", rows) } else { (rows, "r -= 1", 0) };
        let mut lines = vec![
            format!("state x: {low}..{high} = {}", self.pick(&[low, high, low.midpoint(high)])),
            format!("state r: 0..{rows} = {first_row}"),
            "state flag: bool".to_owned(),
            "state marks[0..1]: \"ox\"".to_owned(),
        ];
        self.random.shuffle(&mut lines);
        let [one, two, three] = [(); 3].map(|()| self.random.u32(2..50));
        lines.push(format!("let w[i in 0..{rows}] = (i * i * {one} + {two}) % 7"));
        lines.push(format!("let t[i in {low}..{high}] = (i * i * {two} + i * {three}) % 11 % 4"));
        lines.push(format!(
            "let g[i in 0..{rows}][j in {low}..{high}] = (i * {one} + j * j * {three} + i * j) % 13 % 3"
        ));
        lines.push(format!("fn fits(v) = v >= {low} and v <= {high}"));

        for number in 0..self.random.usize(1..4) {
            let body = self.leaving(advance);
            let parameter =
                self.pick(&["", "", "(k: 0..2)", "(k: -1..1 where fits(x + k))", "(k: max(-1, -2 - x)..1)"]);
            let shift = if parameter.is_empty() { "" } else { "x += k;" };
            // A parameter that is the next index, within a clamped window.
            let clamped = format!("max({low}, x - 1)..min({high}, x + 2)");
            let chosen = format!("(if flag {{ {low} }} else {{ max({low}, x - 2) }})..min(x, {high} - 1)");
            let window = format!("(k: {})", self.pick(&[&clamped, &chosen]));
            let (parameter, shift) =
                if self.random.u8(..6) == 0 { (&*window, "x = k;") } else { (parameter, shift) };
            let unused = never(self.scoring);
            lines.push(format!(
                "move m{number}{parameter} {{ require r != {last_row}; {unused} {shift} {body} }}"
            ));
        }
        let sign = self.pick(&["+", "-"]);
        for number in 0..if self.is_regular { 0 } else { self.random.usize(..4) } {
            let sign = if self.random.u8(..30) == 0 { "+" } else { sign };
            let step = self.pick(&["1", "1", "2", "3", "5", "9", "1 + w[r]"]);
            let rest = self.rest();
            lines.push(format!("move s{number} {{ x {sign}= {step}; {rest} }}"));
        }
        let goals = [
            format!("r == {last_row}"),
            format!("r == {last_row} and x >= {}", low.midpoint(high)),
            format!("r == {last_row} or x == {}", low + 2),
            format!("r == {last_row} and t[x] != 1"),
        ];
        let kinds = goals.len() - usize::from(self.is_regular);
        lines.push(format!("goal {}\n{score}\n", goals[self.random.usize(..kinds)]));
        lines.join("\n")
    }

    /// The body of a move to the next row.
    fn leaving(&mut self, advance: &str) -> String {
        let Writer { low, high, .. } = *self;
        let regular =
            ["", "x += w[r]", "x -= w[r]", "x += 4", "x = 1 + 1", &format!("x = min({high}, x + w[r])")]
                .map(String::from);
        let irregular = [
            format!("x = {low} + (3 * x + w[r]) % {}", high - low + 1),
            format!("x = {high} + {low} - x"),
            "require fits(x); x += t[x]".to_owned(),
            "require fits(x); flag = g[r][x] == 1".to_owned(),
            "require fits(x); if t[x] == 2 { marks[x % 2] = 'x' }".to_owned(),
            format!("x = {} * x - w[r]", self.random.u8(2..5)),
        ];
        let changes = if self.is_regular || self.random.bool() { regular } else { irregular };
        format!("{advance}; {}; {}", changes[self.random.usize(..changes.len())], self.rest())
            .replace("; ;", ";")
    }

    /// Tests and points.
    fn rest(&mut self) -> String {
        let guard = if self.random.u8(..16) == 0 { "" } else { "require fits(x);" };
        let tests = [
            "",
            "",
            "require x != 3;",
            "require not flag; flag = true;",
            "if x > 6 { finish }",
            "require 2 * x < 30 - r;",
            "require g[r][x] != 2;",
            "if g[r][x] == 0 { flag = not flag } else if g[r][x] == 1 and flag { finish }",
            "require t[x] < w[r] or marks[0] == 'x';",
            "require x % 3 != 1;",
        ];
        let points = [
            "0",
            "1",
            "2",
            "w[r]",
            "t[x]",
            "g[r][x]",
            "int(t[x] == w[r])",
            "abs(x - 4) % 5",
            "abs(t[x] - w[r])",
            "x",
        ];
        let test = self.pick(&tests[..if self.is_regular { 6 } else { tests.len() }]);
        let points = self.pick(&points[..if self.is_regular { 4 } else { points.len() }]);
        let score = self.pick(self.scoring).replace('_', &format!("{points} * {}", self.scale));
        let joint = if score.is_empty() { "" } else { ";" };
        format!("{guard} {score}{joint} {test}")
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())]
    }
}

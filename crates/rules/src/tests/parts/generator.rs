//! Random small games that split. Most have no cycle and no error.

use fastrand::Rng;

pub fn game(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut pick = |options: &[&str]| options[random.usize(..options.len())].to_owned();
    let objective = pick(&[
        "minimize a",
        "maximize a",
        "minimize moves",
        "count plays",
        "count plays",
        "maximize a then minimize b",
        "minimize a then maximize moves",
        "minimize highest top from 1",
        "maximize lowest top from 6 then a",
    ]);
    let mut lines = vec![
        "let w = [3, -1, 4, 1, 0, 2]".to_owned(),
        "let g = [[1, 2, 0], [0, -3, 1], [2, 2, 5]]".to_owned(),
        "let up = [0, 1, 1, 2, 2, 3]".to_owned(),
        pick(&["state n: 0..4 = 4", "state n: 0..5 = 5", "state n: -1..6 = 3", "state n: 0..(1 << 40) = 4"]),
        pick(&["state x: 0..2", "state x: 0..2 = 1", "state x: -(1 << 62)..(1 << 62) = 1"]),
        "state has[1..2]: bool".to_owned(),
        "state mood: \"ace\"".to_owned(),
        "fn halves(k) { split { n = k - 1 } and { n -= k } }".to_owned(),
        pick(&[
            "",
            "",
            "",
            "start { split { n -= 2 } and { n = 2; x = 2 } }",
            "start { split for i in 0..2 { n = i } }",
        ]),
    ];
    let scale = pick(&["1", "1", "1", "1", "1", "1", "1", "(1 << 58)"]);
    for number in 0..2 {
        let mut scoring = String::new();
        for (name, statement) in [
            (" a", "a += _;"),
            (" b", "b -= _;"),
            ("highest", "top = max(top, _);"),
            ("lowest", "top = min(top, _);"),
        ] {
            let points = pick(&[
                "1",
                "k % 2",
                "x",
                "int(has[1])",
                "sum(i in k..n: w[i])",
                "sum(i in 1..n + x: w[i] % 2)",
                "count(i in n..k + 1: w[i] > 0)",
                "sum(i in 1..n + 2: if i <= 6 { w[i] } else { 1 })",
                "sum(i in 1..min(k, 3), j in x + 1..3 where g[i][j] != 2: g[i][j])",
            ]);
            if objective.contains(name) {
                scoring += &statement.replace('_', &format!("({points}) * {scale}"));
            }
        }
        let before = pick(&[
            "",
            "",
            "",
            "x = (x + k) % 3;",
            "has[2] = not has[2];",
            "require k != x;",
            "if k == 3 { finish };",
        ]);
        let within = pick(&[
            "",
            "",
            "; x = k % 3",
            "; swap(has[1], has[2]); mood = 'e'",
            "; has[1] = true; if x == 1 { return }; mood = 'c'",
            "; if has[2] { finish }",
            "; require n != 1",
            "; x += int(n == 2)",
            &format!("; {}", scoring.replace("k..n", "1..k")),
        ]);
        let rest = pick(&[
            "split { n = k - 1 _ } and { n -= k }",
            "split { n = k - 1 } and { n -= k _ }",
            "split { n -= k + 1 } and { require n > k; n = k - 1 _ }",
            "split { n = k / 2 _ } and { n = (k - 1) / 2 } and { n -= k; n /= 2 _ }",
            "split for c in 1..6 where up[c] == k { n = (n - 1) / c _ }",
            "split for c in 1..k - 1, d in 0..1 where d == 1 or c == 1 { n = c / 2 _ }",
            "for c in 1..2 { if c == k { halves(k) } }; n -= k",
            "n -= k _",
            "split { n -= int(x != 2 or k > 1) _ }",
        ]);
        let last = pick(&["n", "min(n, 2)", "min(n, 2)", "1"]);
        let rest = if number == 0 {
            rest.replace("n -= k _", "halves(k)").replace("{ halves(k) }", "{ n -= k }")
        } else {
            rest
        };
        lines.push(format!(
            "move m{number}(k: 1..{last}) {{ require n > 0; {before} {scoring} {} }}",
            rest.replace('_', &within)
        ));
    }
    lines.push("move never { require n < -5; halves(1) }".to_owned());
    let goal = pick(&["n <= 0", "n <= 0", "n <= 1", "n <= 0 and x != 2", "n <= 0 or mood == 'e'"]);
    format!("{}\ngoal {goal}\n{objective}\n", lines.join("\n"))
}

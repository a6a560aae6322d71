//! Small random games of the kinds that the deep methods take.

use fastrand::Rng;

/// Most values are only permuted, by moves that need not have an inverse.
pub(in crate::tests) fn shuffle(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let n = random.usize(3..7);
    let mut values: Vec<usize> = (0..n).collect();
    if random.u8(..5) == 0 {
        values[n - 1] = values[n - 2];
    }
    let solved = format!("{values:?}");
    random.shuffle(&mut values);
    let gap = values.iter().position(|&value| value == 0).unwrap_or(0) + 1;
    let mut rules =
        format!("let solved = {solved}\nstate a[1..{n}]: 0..{} = {values:?}\n", n - 1 + random.usize(..2));
    rules += &format!("state gap: 1..{n} = {gap}\nstate lit: bool\n");

    // Under an estimate, a move costs two for each value that it carries, and there is only the one goal.
    let has_estimate = random.u8(..3) == 0;
    let costs: &[u64] = [&[1][..], &[1], &[2], &[1, 2, 3], &[1, 1, 1, 0], &[10, 25, 33]][random.usize(..6)];
    let style = random.u8(..6);
    for number in 0..random.usize(2..5) + if style < 3 { n } else { 0 } {
        let mut cells: Vec<usize> = (1..=n).collect();
        random.shuffle(&mut cells);
        let [x, y, z] = [cells[0], cells[1], cells[2]];
        let (body, carried) = match (style, random.u8(..6)) {
            (0, _) => {
                (format!("require gap != {x} and (gap + {y}) % 3 > 0; swap(a[gap], a[{x}]); gap = {x}"), 2)
            }
            (1, _) => (format!("require a[{x}] == 0 or a[{y}] == 0; swap(a[{x}], a[{y}])"), 2),
            (2, _) => {
                (format!("require gap != {x} and gap != {y}; a[gap] = a[{x}]; a[{x}] = 0; gap = {x}"), 2)
            }
            (_, 0) => (format!("swap(a[{x}], a[{y}])"), 2),
            (_, 1) => (format!("for i in 1..{x} / 2 {{ swap(a[i], a[{x} + 1 - i]) }}"), x),
            (_, 2) => (format!("let old = a; for i in 1..{n} {{ a[i] = old[i % {n} + 1] }}"), n),
            (5, 3) => (format!("if lit {{ swap(a[{x}], a[{y}]) }}; lit = not lit"), 2),
            (5, 4) => (format!("require a[{x}] < a[{y}]; swap(a[{x}], a[{y}])"), 2),
            _ => (format!("swap(a[{x}], a[{y}]); swap(a[{y}], a[{z}])"), 3),
        };
        let cost = costs[random.usize(..costs.len())] + if has_estimate { 2 * carried as u64 } else { 0 };
        rules += &format!("move m{number} {{ {body}; cost += {cost} }}\n");
        if !has_estimate && random.u8(..12) == 0 {
            let cost = costs[random.usize(..costs.len())];
            rules += &format!(
                "move f{number} {{ require a[{x}] == 1 and a[{y}] < a[{z}]; cost += {cost}; finish }}\n"
            );
        }
    }
    let exact = [
        "a == solved".into(),
        format!("all(i in 2..{n}: a[i - 1] <= a[i])"),
        format!("count(i in 1..{n}: a[i] != solved[i]) == 0"),
    ];
    rules += &format!("goal {}", exact[random.usize(..3)]);
    if has_estimate {
        let estimates = [
            format!("count(i in 1..{n}: a[i] != solved[i])"),
            format!("sum(i in 1..{n}: if a[i] == solved[i] {{ 0 }} else {{ 2 }})"),
            format!("count(i in 2..{n} where i > 1 and a[i] > 0: abs(a[i] - a[i - 1]) > 1)"),
            format!("sum(i in 2..{n} where a[i] < a[i - 1]: 1) - 1"),
            format!("max(i in 1..{n}: int(a[i] != solved[i])) * 2"),
        ];
        rules += &format!("\nestimate {}", estimates[random.usize(..estimates.len())]);
    } else {
        rules += ["", "", " and lit", " or a[1] == 2 and a[2] == 0", " or a[3] == 0 and a[1] > a[2] + 1"]
            [random.usize(..5)];
    }
    rules + "\nminimize cost\n"
}

/// A few small variables, which moves change, copy and overwrite.
pub(in crate::tests) fn counters(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    // With 61 bits between them, cells straddle two words.
    let padding =
        if seed.is_multiple_of(4) { "state pad[1..61]: bool\nstate more[1..30]: 0..3\n" } else { "" };
    let mut rules =
        format!("state a[1..3]: 0..4 = [1, 0, 3]\n{padding}state x: -1..2\nstate c[1..2]: \"xoa\"\n");
    let costs: &[&str] =
        [&["1"][..], &["3"], &["0", "1"], &["1", "2", "a[1]"], &["x + 1", "70000"]][random.usize(..5)];
    for number in 0..random.usize(2..7) {
        let [i, j] = [random.usize(1..4), random.usize(1..4)];
        let tests = [
            "true".into(),
            format!("a[{i}] != {j}"),
            format!("a[{i}] <= a[{j}]"),
            "x < k".into(),
            "c[1] != 'o'".into(),
            "sum(i in 1..3: a[i]) < 8".into(),
        ];
        let effects = [
            format!("a[{i}] = (a[{i}] + k) % 5"),
            format!("a[{i}] = (a[{i}] + a[{j}]) % 5"),
            format!("a[{i}] = a[{j}]"),
            format!("a[k] = a[{i}] / 2"),
            format!("swap(a[{i}], a[k])"),
            format!("x = min(a[{i}], 3) - 1"),
            format!("a[{i}] = min(d in 1..3: if a[d] == k {{ d }} else {{ 4 }})"),
            "x = (x + 2) % 4 - 1".into(),
            "c[k] = if x > 0 { 'a' } else { 'o' }".into(),
            "swap(c[1], c[2])".into(),
            "while a[k] > 1 { a[k] -= 2 }".into(),
        ];
        let mut body = format!("require {}", tests[random.usize(..tests.len())]);
        for _ in 0..random.usize(1..3) {
            body += &format!("; {}", effects[random.usize(..effects.len())]);
        }
        if !padding.is_empty() && number == 0 {
            body += "; swap(pad[1], pad[61]); swap(more[1], more[30])";
        }
        let end = if random.u8(..8) == 0 { "; if a[1] == 4 and x == 0 { finish }" } else { "" };
        rules += &format!(
            "move m{number}(k: 1..2) {{ {body}; cost += {}{end} }}\n",
            costs[random.usize(..costs.len())]
        );
    }
    let [i, j] = [random.usize(..5), random.usize(..5)];
    let goals = [
        format!("a[1] == {i} and a[3] == {j}"),
        format!("a[2] == {i} and x == 1"),
        format!("a[1] + a[2] == {j} + 3"),
    ];
    rules += &format!("goal {}\n", goals[random.usize(..3)]);
    if seed.is_multiple_of(7) {
        rules.replace("cost +=", "cost -=") + "maximize cost\n"
    } else {
        rules + "minimize cost\n"
    }
}

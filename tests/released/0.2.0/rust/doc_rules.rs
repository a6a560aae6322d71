{
use bestplay::rules::Rules;

let rules = Rules::parse(r#"
    input n: 1..10000, m: 1..10000
    state x: 1..20000 = n
    move red  as "*2" { require x < m; x *= 2 }
    move blue as "-1" { require x > 1; x -= 1 }
    goal x == m
    minimize moves
"#)?;
let solution = rules.read("4 6")?[0].solve();
assert_eq!(solution.best()?.unwrap(), 2);
assert_eq!(solution.play()?.unwrap(), ["-1", "*2"]);
assert_eq!(solution.count()?, 1);
Ok::<(), bestplay::rules::Error>(())
}

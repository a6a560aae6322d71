//! `--inputs` and `--generator`.

use super::*;

const WRONG_FROM_7: &str = "[ $a -lt 7 ] || a=0";

fn with_tests(detour: &str, tests: &[(&str, &str)]) -> Folder {
    let folder = adding(detour);
    fs::create_dir(folder.path("tests")).unwrap();
    for (name, text) in tests {
        folder.write(&format!("tests/{name}"), text);
    }
    folder
}

fn verdicts(report: &Value) -> Vec<String> {
    let tests = report["tests"].as_array().unwrap();
    tests.iter().map(|test| format!("{} {}", test["name"], test["verdict"]).replace('"', "")).collect()
}

#[test]
fn each_test_gets_a_verdict_and_the_first_failure_is_shrunk() {
    let tests =
        [("2.in", "1 2\n"), ("2.ans", "3\n"), ("10.in", "900 50\n"), ("11.in", "3 4\n"), ("12.in", "3\n")];
    let folder = with_tests(WRONG_FROM_7, &tests);
    let report = report(&folder, "--inputs tests", "wrong-answer");
    let wanted = ["tests/2.in ok", "tests/10.in wrong-answer", "tests/11.in ok", "tests/12.in invalid"];
    assert_eq!(verdicts(&report), wanted);
    assert!(report["tests"][0]["seconds"].as_f64().unwrap() > 0.0 && report["tests"][3]["seconds"].is_null());
    assert_eq!(report["input"], "7 0\n");
    assert_eq!(folder.read("tests/10.in"), "900 50\n");
    assert!(
        stress(&folder, "sum.game --inputs tests -- sh program").stdout.contains("answer on tests/10.in")
    );
}

#[test]
fn an_invalid_test_is_never_the_programs_fault() {
    // Out of range; and in range, but in a layout that the program does not read.
    for (text, cause) in [("1001 1\n", "1001"), ("1\n2\n", "passes once the layout is right")] {
        let folder = with_tests("", &[("1.in", "1 2\n"), ("2.in", text)]);
        let outcome = stress(&folder, "sum.game --inputs tests --json -- sh program");
        let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
        assert_eq!((outcome.status, &report["verdict"]), (Some(2), &json!("invalid")));
        assert_eq!(verdicts(&report), ["tests/1.in ok", "tests/2.in invalid"]);
        assert!(outcome.stderr.contains(cause), "{outcome:?}");
    }
    report(&with_tests("", &[("1.in", "1   2\n")]), "--inputs tests", "ok");
}

#[test]
fn a_generator_gets_each_seed_in_turn() {
    let folder = adding(WRONG_FROM_7);
    folder.write("generator", "echo $2 $1");
    let found = report(&folder, "--seed 2 --shrink-time 0 --generator 'sh generator 500'", "wrong-answer");
    assert_eq!((&found["input"], &found["runs"]), (&json!("7 500\n"), &json!(6)));
    assert_eq!(report(&folder, "--generator 'sh generator 500'", "wrong-answer")["input"], "7 0\n");
}

#[test]
fn a_generators_faults_are_its_own() {
    let folder = adding("");
    let run = |script| {
        folder.write("generator", script);
        stress(&folder, "sum.game --threads 1 --generator 'sh generator' -- sh program")
    };
    run("echo $(($1 * 400)) 1").fails(2, &["1200", "invalid input for the seed 3"]);
    run("echo no luck >&2; exit 4").fails(2, &["the generator failed with the seed 0", "no luck"]);
    stress(&folder, "sum.game --generator ./missing -- sh program").fails(2, &["missing"]);
}

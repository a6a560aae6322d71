//! Every stack of pancakes, explored by several processes on loopback. Its figures come from `--stats`.

use std::fs;
use std::net::TcpListener;
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use serde_json::Value;

use crate::{Result, scratch};

pub const NAME: &str = "hosts, pancakes";
/// Three processes of 11 pancakes fit it, and one does not.
const MEMORY: &str = "450M";
const STOPPED: i32 = 3;

/// How one search is run.
#[derive(Clone, Copy)]
struct Setting {
    pancakes: u64,
    /// `None` is without `--hosts`.
    ranks: Option<usize>,
    threads: usize,
    memory: Option<&'static str>,
}

struct Run {
    seconds: f64,
    /// `None` if it reached a limit.
    answer: Option<Value>,
    stats: Value,
}

pub fn table() -> Result<String> {
    let mut table = String::from(
        "| Pancakes | Processes x threads | `--memory` | Time | Of one machine's | Rank 0's MB | Fullest rank, of an even share \
         | Bytes sent a position |\n|--:|---|---|--:|--:|--:|--:|--:|",
    );
    for (pancakes, farthest) in [(10, 11), (11, 13)] {
        let setting = |ranks, threads, memory| Setting { pancakes, ranks, threads, memory };
        let alone = run(setting(None, 2, None))?;
        let expected = alone.answer.as_ref().ok_or("one machine has too little memory")?;
        let positions: u64 = (1..=pancakes).product();
        if expected["positions"] != positions || expected["hardest"]["moves_to_finish"] != farthest {
            return Err(format!("a wrong answer: {expected}").into());
        }
        table += &line(setting(None, 2, None), &alone, &alone);
        let mut settings =
            vec![setting(Some(1), 2, None), setting(Some(2), 1, None), setting(Some(3), 1, Some(MEMORY))];
        if pancakes == 11 {
            settings.push(setting(None, 2, Some(MEMORY)));
        }
        for setting in settings {
            let run = run(setting)?;
            if run.answer.as_ref().is_some_and(|answer| answer != expected) {
                return Err("the answers differ".into());
            }
            table += &line(setting, &run, &alone);
        }
    }
    Ok(table)
}

fn line(Setting { pancakes, ranks, threads, memory }: Setting, run: &Run, alone: &Run) -> String {
    let shape =
        ranks.map_or(format!("1 x {threads}, without `--hosts`"), |ranks| format!("{ranks} x {threads}"));
    let start = format!("\n| {pancakes} | {shape} | {}", memory.unwrap_or_default());
    if run.answer.is_none() {
        return format!("{start} | exit 3 | | | | |");
    }
    let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
    let positions = number(&run.stats["positions"]);
    let hosts = &run.stats["hosts"];
    let shares = ranks.map_or("|".into(), |ranks| {
        let fullest = number(&hosts["fullest"]) * ranks as f64 / positions;
        format!("{fullest:.4}x | {:.1}", number(&hosts["sent"]) / positions)
    });
    let megabytes = number(&run.stats["memory"]) / 1e6;
    format!(
        "{start} | {:.2} s | {:.2}x | {megabytes:.0} | {shares} |",
        run.seconds,
        run.seconds / alone.seconds
    )
}

fn run(setting: Setting) -> Result<Run> {
    let sorted: Vec<String> = (1..=setting.pancakes).map(|size| size.to_string()).collect();
    let stack = scratch("sorted-stack")?;
    fs::write(&stack, format!("{}\n{}\n", setting.pancakes, sorted.join(" ")))?;
    let hosts = scratch("hosts")?;
    fs::write(&hosts, free_addresses(setting.ranks.unwrap_or(0))?)?;

    let started = Instant::now();
    let mut children = Vec::new();
    for rank in 0..setting.ranks.unwrap_or(1) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bestplay"));
        command.args(["explore", "pancakes", "--past-goals", "--json", "--stats"]).arg(&stack);
        command.args(["--threads", &setting.threads.to_string()]);
        if let Some(memory) = setting.memory {
            command.args(["--memory", memory]);
        }
        if setting.ranks.is_some() {
            command.arg("--hosts").arg(&hosts).args(["--rank", &rank.to_string()]);
        }
        children.push(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?);
    }
    let mut outputs = Vec::new();
    for child in children {
        outputs.push(child.wait_with_output()?);
    }
    let seconds = started.elapsed().as_secs_f64();

    let Output { status, stdout, stderr } = &outputs[0];
    if status.code() == Some(STOPPED) && String::from_utf8_lossy(stderr).contains("memory limit") {
        return Ok(Run { seconds, answer: None, stats: Value::Null });
    }
    if outputs.iter().any(|output| !output.status.success()) {
        return Err(format!("{outputs:?}").into());
    }
    let mut answer: Value = serde_json::from_slice(stdout)?;
    let stats = answer["stats"].take();
    Ok(Run { seconds, answer: Some(answer), stats })
}

/// The lines of a hosts file.
fn free_addresses(count: usize) -> Result<String> {
    // All are held at once, so that they differ.
    let mut listeners = Vec::new();
    let mut lines = String::new();
    for _ in 0..count {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        lines += &format!("{}\n", listener.local_addr()?);
        listeners.push(listener);
    }
    Ok(lines)
}

//! Callers that are no rank, and traffic that is damaged on its way.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Ranks, free_address, spoken_by_first};

fn call(address: &str) -> TcpStream {
    let started = Instant::now();
    loop {
        match TcpStream::connect(address) {
            Ok(stream) => return stream,
            Err(cause) => assert!(started.elapsed() < Duration::from_secs(30), "{cause}"),
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// The words of the other side's greeting: the name, the version, the rank, the hosts and the threads.
fn greeting(stream: &mut TcpStream) -> Vec<String> {
    let mut line = String::new();
    let mut byte = [0];
    while !line.ends_with('\n') {
        stream.read_exact(&mut byte).unwrap();
        line.push(byte[0].into());
    }
    line.split_whitespace().map(String::from).collect()
}

fn answer_as(stream: &mut TcpStream, mut words: Vec<String>, rank: usize) {
    words[2] = rank.to_string();
    stream.write_all(format!("{}\n", words.join(" ")).as_bytes()).unwrap();
}

#[test]
fn stray_callers_change_nothing() {
    let ranks = Ranks::new(2);
    let first = ranks.start(0, "solve hanoi", "3 4");
    let mut strays = Vec::new();
    for words in [&b""[..], b"GET / HTTP/1.1\r\n\r\n", b"bestplay\n", &[0xff; 5000], b"bestplay 1 2"] {
        let mut stray = call(&ranks.addresses[0]);
        stray.write_all(words).unwrap();
        strays.push(stray);
    }
    drop(call(&ranks.addresses[0]));
    let answer = spoken_by_first(vec![first, ranks.start(1, "solve hanoi", "3 4")]).answer();
    assert_eq!(answer, ranks.folder.run("solve hanoi", "3 4").answer());
}

#[cfg(target_os = "linux")]
#[test]
fn a_rank_listens_only_on_its_own_address() {
    let ranks = Ranks::new(2);
    let _first = ranks.start(0, "solve hanoi", "3 4");
    drop(call(&ranks.addresses[0]));
    // That would fail beside a listener on all addresses.
    TcpListener::bind(ranks.addresses[0].replace("127.0.0.1", "127.0.0.2")).unwrap();
}

#[test]
fn a_greeting_with_another_version_or_a_taken_rank_is_refused() {
    for (version, rank, cause) in [(Some("0.0.9/1"), 1, "rank 1 has 0.0.9/1"), (None, 0, "with --rank 0")] {
        let ranks = Ranks::new(2);
        let first = ranks.start(0, "solve hanoi", "3 4");
        let mut stream = call(&ranks.addresses[0]);
        let mut words = greeting(&mut stream);
        words[1] = version.map_or(words[1].clone(), String::from);
        answer_as(&mut stream, words, rank);
        first.wait().fails(2, &[cause]);
    }
}

#[test]
fn a_rank_that_leaves_before_all_have_come_is_named_without_waiting() {
    let ranks = Ranks::new(3);
    let first = ranks.start(0, "solve hanoi --wait 600", "3 4");
    let mut stream = call(&ranks.addresses[0]);
    let words = greeting(&mut stream);
    answer_as(&mut stream, words, 1);
    drop(stream);
    first.wait().fails(3, &["lost rank 1 (", "absent: rank 2 ("]);
}

#[test]
fn a_sound_frame_that_timely_cannot_read_is_no_panic() {
    // Its header has the channel, the sender, the range of receivers, the length and a number.
    for (channel, receiver) in [(0, 77), (1, 0), (2, 0), (3, 0)] {
        let ranks = Ranks::new(2);
        let first = ranks.start(0, "solve hanoi --threads 1", "3 4");
        let mut stream = call(&ranks.addresses[0]);
        let words = greeting(&mut stream);
        answer_as(&mut stream, words, 1);
        let header = [channel, 1, receiver, receiver + 1, 3, 0].map(u64::to_be_bytes);
        let rest = [&[0, 51, 0, 0, 0], header.as_flattened(), b"bad"].concat();
        stream.write_all(&[&xxh3_64_with_seed(&rest, 0).to_le_bytes(), &rest[..]].concat()).unwrap();
        std::thread::sleep(Duration::from_millis(200));
        drop(stream);
        let outcome = first.wait();
        assert!(!outcome.stderr.contains("panicked"), "{outcome:?}");
        outcome.fails(3, if receiver == 77 { &["a malformed message"] } else { &["error: "] });
    }
}

#[test]
fn a_bit_that_flips_on_the_way_ends_the_run() {
    let random = &mut fastrand::Rng::with_seed(3);
    for _ in 0..4 {
        // Rank 1 takes this relay for rank 0.
        let ranks = Ranks::new(2);
        let relayed = Ranks::at(vec![free_address(), ranks.addresses[1].clone()]);
        let relay = TcpListener::bind(&relayed.addresses[0]).unwrap();
        let (command, stack) = ("explore pancakes --threads 1", "8  3 1 4 8 5 2 7 6");
        let started = [ranks.start(0, command, stack), relayed.start(1, command, stack)];
        let mut streams = [call(&ranks.addresses[0]), relay.accept().unwrap().0];
        for (rank, stream) in streams.iter_mut().enumerate() {
            let words = greeting(stream);
            answer_as(stream, words, 1 - rank);
        }
        let [mut to_first, mut to_second] = streams;
        let [mut from_first, mut from_second] = [&to_first, &to_second].map(|it| it.try_clone().unwrap());
        std::thread::spawn(move || std::io::copy(&mut from_first, &mut to_second));
        std::io::copy(&mut (&mut from_second).take(random.u64(..100_000)), &mut to_first).unwrap();
        let mut byte = [0];
        from_second.read_exact(&mut byte).unwrap();
        to_first.write_all(&[byte[0] ^ 1 << random.u8(..8)]).unwrap();
        std::thread::spawn(move || std::io::copy(&mut from_second, &mut to_first));
        for rank in started {
            rank.wait().fails(3, &["lost rank 1 ("]);
        }
    }
}

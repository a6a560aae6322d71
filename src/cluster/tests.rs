use bestplay_solve::methods::distributed::Batch;

use super::hosts::Hosts;
use super::notice::{Ending, Notice};
use super::parcel::Parcel;

fn parcel(random: &mut fastrand::Rng) -> Parcel {
    let stride = random.usize(1..5);
    let shifts: Vec<_> = (0..stride).map(|_| random.u32(..=64)).collect();
    let words = (0..stride * random.usize(..6)).map(|at| random.u64(..).unbounded_shr(shifts[at % stride]));
    let batch = Batch { stride, words: words.collect(), has_more: random.bool() };
    Parcel::Sound { from: random.usize(..1000), to: 0, round: random.u64(..), batch }
}

#[test]
fn a_parcel_is_unpacked_as_it_was_packed() {
    use timely::dataflow::channels::ContainerBytes;
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let parcel = parcel(random);
        assert_eq!(parcel.pack().len(), parcel.length_in_bytes());
        assert_eq!(Parcel::unpack(&parcel.pack()), Some(parcel));
    }
}

#[test]
fn a_word_takes_only_the_bytes_of_its_column() {
    let length = |records: usize| {
        let batch = Batch { stride: 2, words: [(1 << 44) - 1, 255].repeat(records), has_more: false };
        Parcel::Sound { from: 0, to: 0, round: 0, batch }.pack().len()
    };
    assert_eq!(length(11) - length(1), 10 * (6 + 1));
}

#[test]
fn a_damaged_parcel_is_refused_or_has_whole_records() {
    let random = &mut fastrand::Rng::with_seed(2);
    let mut refused = 0;
    for _ in 0..5000 {
        let mut bytes = parcel(random).pack();
        let at = random.usize(..bytes.len());
        match random.bool() {
            true => bytes[at] = random.u8(..),
            false => bytes.truncate(at),
        }
        match Parcel::unpack(&bytes) {
            Some(Parcel::Sound { batch, .. }) => assert_eq!(batch.words.len() % batch.stride, 0),
            _ => refused += 1,
        }
    }
    assert!(refused > 2000, "{refused}");
}

#[test]
fn a_notice_is_read_as_it_was_written() {
    let ending = Ending { status: 2, message: "error: é\n".into() };
    for notice in [Notice::Quit(7, ending.clone()), Notice::Broken(ending.clone()), Notice::End(ending)] {
        assert_eq!(Notice::from_bytes(&notice.to_bytes()), Some(notice));
    }
    assert_eq!(Notice::from_bytes(&[3; 10]).or(Notice::from_bytes(&[0; 9])), None);
}

#[test]
fn a_hosts_file_is_the_same_however_it_was_saved() {
    let digest = |bytes: &[u8]| Hosts::read("hosts", bytes).unwrap().digest();
    let clean = "127.0.0.1:7000\n[::1]:7001\n";
    let wide: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(digest(&wide), digest(clean.as_bytes()));
    for saved in [
        "\u{feff}127.0.0.1:7000\r\n[::1]:7001",
        "127.0.0.1:7000\r[::1]:7001\r",
        "# two of them\n\n\t127.0.0.1:7000 # first\n[::1]:7001\u{a0}\n\n",
    ] {
        assert_eq!(digest(saved.as_bytes()), digest(clean.as_bytes()), "{saved:?}");
    }
    assert_ne!(digest(b"[::1]:7001\n127.0.0.1:7000"), digest(clean.as_bytes()));
}

#[test]
fn a_bad_host_is_named_with_its_place() {
    for (line, cause) in [
        ("127.0.0.1", "one address:port was expected"),
        ("127.0.0.1:0", "one address:port was expected"),
        ("127.0.0.1:70000", "one address:port was expected"),
        ("127.0.0.1:7001 127.0.0.1:7002", "one address:port was expected"),
        ("0.0.0.0:7001", "the address of one machine"),
        ("127.0.0.1:7000", "rank 0 has the same"),
        ("192.0.2.1:7000", "cannot reach a loopback address"),
    ] {
        let error = Hosts::read("hosts", format!("127.0.0.1:7000\n  {line}\n").as_bytes()).unwrap_err();
        assert_eq!(error.place(), Some(("hosts", 2, 3)));
        assert!(error.to_string().contains(cause), "{error}");
    }
    let many: String = (1..=1001).map(|port| format!("127.0.0.1:{port}\n")).collect();
    assert_eq!(Hosts::read("hosts", many.as_bytes()).unwrap_err().place(), Some(("hosts", 1001, 1)));
    assert_eq!(Hosts::read("hosts", &b"# none\n"[..]).unwrap_err().headline(), "hosts lists no host");
}

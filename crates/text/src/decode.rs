//! From the bytes of a file to UTF-8.

use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Drops a byte-order mark, and decodes UTF-16 with or without one. Other bytes pass as they are.
pub fn to_utf8<'a>(mut source: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut head = Vec::new();
    source.by_ref().take(4).read_to_end(&mut head)?;
    let refuse = |cause| Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    let (encoding, mark) = match head[..] {
        [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => return refuse("it is UTF-32; save it as UTF-8"),
        [b'P', b'K', 3, 4] => return refuse("it is a workbook or a zip file; save it as text or CSV"),
        [0x1f, 0x8b, ..] => return refuse("it is compressed with gzip; unpack it first"),
        [0xef, 0xbb, 0xbf, ..] => (None, 3),
        [0xff, 0xfe, ..] => (Some(UTF_16LE), 2),
        [0xfe, 0xff, ..] => (Some(UTF_16BE), 2),
        [1..=0x7f, 0, ..] => (Some(UTF_16LE), 0),
        [0, 1..=0x7f, ..] => (Some(UTF_16BE), 0),
        _ => (None, 0),
    };
    // A terminal reports its end only once, so a source that has ended is not asked again.
    let rest = source.take(if head.len() < 4 { 0 } else { u64::MAX });
    let bytes = Cursor::new(head.split_off(mark)).chain(rest);
    Ok(match encoding {
        None => Box::new(bytes),
        Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(bytes)),
    })
}

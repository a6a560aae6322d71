//! What processes tell each other of how a run ends.

/// An exit status, and what to say with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ending {
    pub(crate) status: u8,
    /// It may be empty.
    pub(crate) message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Notice {
    /// To rank 0: the sender has come to its own end after so many searches, and joins no other.
    Quit(u64, Ending),
    /// To rank 0: the team cannot go on.
    Broken(Ending),
    /// From rank 0: how every process is to end.
    End(Ending),
}

impl Notice {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let (kind, searches, Ending { status, message }) = match self {
            Notice::Quit(searches, ending) => (0, *searches, ending),
            Notice::Broken(ending) => (1, 0, ending),
            Notice::End(ending) => (2, 0, ending),
        };
        [&[kind, *status], &searches.to_le_bytes()[..], message.as_bytes()].concat()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Notice> {
        let (&[kind, status], rest) = bytes.split_first_chunk()?;
        let (searches, message) = rest.split_first_chunk()?;
        let ending = Ending { status, message: String::from_utf8_lossy(message).into() };
        match kind {
            0 => Some(Notice::Quit(u64::from_le_bytes(*searches), ending)),
            1 => Some(Notice::Broken(ending)),
            2 => Some(Notice::End(ending)),
            _ => None,
        }
    }
}

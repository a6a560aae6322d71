//! A batch as Timely carries it. Between processes, each word of a record takes only the bytes that its column needs.

use std::io::Write;

use bestplay_solve::methods::distributed::Batch;
use timely::Accountable;
use timely::bytes::arc::Bytes;
use timely::communication::Push;
use timely::dataflow::channels::pushers::exchange::Distributor;
use timely::dataflow::channels::{ContainerBytes, Message, Stamp};

/// The sender, the round, the stride, and whether there is more. The width of each column follows.
const HEAD: usize = 4 + 8 + 4 + 1;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Parcel {
    /// What Timely leaves in the place of one that it has taken.
    #[default]
    Empty,
    Sound {
        from: usize,
        /// It is not sent along.
        to: usize,
        round: u64,
        batch: Batch,
    },
    Malformed,
}

/// Sends each parcel whole to the worker that it names.
pub(super) struct ByAddress;

impl Accountable for Parcel {
    fn record_count(&self) -> i64 {
        (!matches!(self, Parcel::Empty)).into()
    }
}

impl Distributor<Parcel> for ByAddress {
    fn partition<T: Clone, P: Push<Message<T, Parcel>>>(
        &mut self,
        parcel: &mut Parcel,
        stamp: &Stamp<T>,
        pushers: &mut [P],
    ) {
        if let Parcel::Sound { to, .. } = *parcel {
            Message::push_at(parcel, stamp.clone(), &mut pushers[to]);
        }
    }

    fn flush<T: Clone, P: Push<Message<T, Parcel>>>(&mut self, _: &Stamp<T>, _: &mut [P]) {}
}

impl ContainerBytes for Parcel {
    fn from_bytes(bytes: Bytes) -> Parcel {
        Parcel::unpack(&bytes).unwrap_or(Parcel::Malformed)
    }

    fn length_in_bytes(&self) -> usize {
        let Parcel::Sound { batch, .. } = self else { return 0 };
        HEAD + batch.stride + body_length(batch, &widths(batch))
    }

    fn into_bytes<W: Write>(&self, writer: &mut W) {
        // It writes to memory that was set aside for it.
        let _ = writer.write_all(&self.pack());
    }
}

impl Parcel {
    pub(super) fn pack(&self) -> Vec<u8> {
        let Parcel::Sound { from, round, batch, .. } = self else { return Vec::new() };
        let widths = widths(batch);
        let mut bytes = (*from as u32).to_le_bytes().to_vec();
        bytes.extend(round.to_le_bytes());
        bytes.extend((batch.stride as u32).to_le_bytes());
        bytes.push(batch.has_more.into());
        bytes.extend(&widths);
        let mut end = bytes.len();
        // Whole words are written, each over the zeros of the one before.
        bytes.resize(end + body_length(batch, &widths) + 8, 0);
        for (word, &width) in batch.words.iter().zip(widths.iter().cycle()) {
            bytes[end..end + 8].copy_from_slice(&word.to_le_bytes());
            end += usize::from(width);
        }
        bytes.truncate(end);
        bytes
    }

    pub(super) fn unpack(bytes: &[u8]) -> Option<Parcel> {
        let (from, rest) = bytes.split_first_chunk()?;
        let (round, rest) = rest.split_first_chunk()?;
        let (stride, rest) = rest.split_first_chunk()?;
        let (&has_more, rest) = rest.split_first()?;
        let stride = u32::from_le_bytes(*stride) as usize;
        let (widths, mut body) = rest.split_at_checked(stride)?;
        let record: usize = widths.iter().copied().map(usize::from).sum();
        if widths.iter().any(|width| !(1..=8).contains(width)) || body.len().checked_rem(record)? != 0 {
            return None;
        }
        let mut words = vec![0; body.len() / record * stride];
        for (word, &width) in words.iter_mut().zip(widths.iter().cycle()) {
            let (own, rest) = body.split_at(width.into());
            *word = match body.first_chunk() {
                Some(whole) => u64::from_le_bytes(*whole) & u64::MAX >> (64 - 8 * width),
                None => own.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
            };
            body = rest;
        }
        let batch = Batch { stride, words, has_more: has_more != 0 };
        Some(Parcel::Sound {
            from: u32::from_le_bytes(*from) as usize,
            to: 0,
            round: u64::from_le_bytes(*round),
            batch,
        })
    }
}

/// The bytes of each column.
fn widths(batch: &Batch) -> Vec<u8> {
    let width = |column| {
        let bits = batch.words.iter().skip(column).step_by(batch.stride).fold(1, |bits, word| bits | word);
        bits.ilog2() as u8 / 8 + 1
    };
    (0..batch.stride).map(width).collect()
}

fn body_length(batch: &Batch, widths: &[u8]) -> usize {
    batch.words.len() / batch.stride * widths.iter().copied().map(usize::from).sum::<usize>()
}

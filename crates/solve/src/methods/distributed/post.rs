//! Records on their way between workers, in rounds of a bounded size.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};

use super::team::{Batch, Exchange};

pub(super) struct Post<'a> {
    exchange: &'a mut dyn Exchange,
    pub(super) budget: &'a Budget<'a>,
    pub(super) index: usize,
    /// A worker ends its round with the position whose records take it past so many words.
    pub(super) round_words: usize,
    /// By worker.
    outgoing: Vec<Vec<u64>>,
    /// The words in all of `outgoing`.
    waiting: usize,
}

/// Each worker goes through some items of its own, in as many rounds as the busiest needs.
pub(super) struct Rounds {
    items: Range<usize>,
    pub(super) are_over: bool,
}

impl<'a> Post<'a> {
    pub(super) fn new(exchange: &'a mut dyn Exchange, budget: &'a Budget<'a>) -> Post<'a> {
        let outgoing = vec![Vec::new(); exchange.workers()];
        let tuning = &budget.tuning().layers;
        let round_words = tuning.round_words.max(tuning.batch_words * exchange.workers());
        Post { index: exchange.index(), round_words, exchange, budget, outgoing, waiting: 0 }
    }

    pub(super) fn workers(&self) -> usize {
        self.outgoing.len()
    }

    /// The worker that holds a position. Tables use the high half of its hash.
    #[inline(always)]
    pub(super) fn owner(&self, hash: u64) -> usize {
        ((u64::from(hash as u32) * self.workers() as u64) >> 32) as usize
    }

    /// Adds words to the next batch for `worker`.
    #[inline(always)]
    pub(super) fn put(&mut self, worker: usize, words: &[u64]) {
        self.outgoing[worker].extend_from_slice(words);
        self.waiting += words.len();
    }

    /// One round. Returns the records from each worker, and whether any has more.
    pub(super) fn swap(&mut self, stride: usize, has_more: bool) -> Result<(Vec<Vec<u64>>, bool), Stopped> {
        let mut batches = Vec::new();
        for words in &mut self.outgoing {
            let room = Vec::with_capacity(words.len() * 9 / 8);
            batches.push(Batch { stride, words: std::mem::replace(words, room), has_more });
        }
        self.waiting = 0;
        let mut records = Vec::new();
        let mut has_any_more = false;
        for batch in self.exchange.swap(batches, self.budget)? {
            if batch.stride != stride || batch.words.len() % stride != 0 {
                return Err(self.reject(records.len()));
            }
            has_any_more |= batch.has_more;
            records.push(batch.words);
        }
        Ok((records, has_any_more))
    }

    /// Sends `words` to all, and returns what each worker has sent.
    pub(super) fn gather_lists(&mut self, words: &[u64]) -> Result<Vec<Vec<u64>>, Stopped> {
        for worker in 0..self.workers() {
            self.put(worker, words);
        }
        Ok(self.swap(1, false)?.0)
    }

    /// The same for a fixed number of words.
    pub(super) fn gather<const N: usize>(&mut self, words: [u64; N]) -> Result<Vec<[u64; N]>, Stopped> {
        let mut all = Vec::new();
        for list in self.gather_lists(&words)? {
            all.push(list.try_into().map_err(|_| self.reject(all.len()))?);
        }
        Ok(all)
    }

    /// Each of the counts, added up over all workers.
    pub(super) fn sum<const N: usize>(&mut self, counts: [u32; N]) -> Result<[u64; N], Stopped> {
        let mut sums = [0; N];
        for (worker, counts) in self.gather(counts.map(u64::from))?.into_iter().enumerate() {
            for (sum, count) in sums.iter_mut().zip(counts) {
                *sum += u64::from(u32::try_from(count).map_err(|_| self.reject(worker))?);
            }
        }
        Ok(sums)
    }

    /// The least number that any worker has, where some worker must have one.
    pub(super) fn least(&mut self, number: Option<usize>, below: usize) -> Result<usize, Stopped> {
        let all = self.gather([number.map_or(u64::MAX, |number| number as u64)])?;
        match all.into_iter().map(|[number]| number).min() {
            Some(least) if least < below as u64 => Ok(least as usize),
            _ => Err(self.reject(self.index)),
        }
    }

    pub(super) fn reject(&self, worker: usize) -> Stopped {
        self.exchange.reject(worker, self.budget)
    }
}

impl Rounds {
    pub(super) fn over(items: Range<usize>) -> Rounds {
        Rounds { items, are_over: false }
    }

    /// The next item, if this round has room for it.
    #[inline(always)]
    pub(super) fn next(&mut self, post: &Post) -> Result<Option<usize>, Stopped> {
        post.budget.pace(self.items.start)?;
        Ok(if post.waiting < post.round_words { self.items.next() } else { None })
    }

    /// Ends a round, and returns the records from each worker.
    pub(super) fn swap(&mut self, post: &mut Post, stride: usize) -> Result<Vec<Vec<u64>>, Stopped> {
        let (records, has_more) = post.swap(stride, !self.items.is_empty())?;
        self.are_over = !has_more;
        Ok(records)
    }
}

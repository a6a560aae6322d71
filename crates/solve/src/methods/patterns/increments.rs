//! Keeps an estimate up move by move. Most of its terms only change places in a move, and so cancel:
//! of the gaps between pancakes, a flip changes one.

use std::collections::HashMap;

use crate::grounded::EstimateTerms;
use crate::permutation::PermutationTask;

pub struct Increments {
    pub(super) at_start: i64,
    /// By edge, and one more: where its lookups begin.
    firsts: Vec<u32>,
    lookups: Vec<Lookup>,
    /// Tables with a value for each two tokens.
    values: Vec<i32>,
    tokens: usize,
}

/// A term, on the tokens that two cells hold before a move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Lookup {
    table: u32,
    cells: [u8; 2],
}

/// Tables, each stored once so that equal terms are seen to be equal.
#[derive(Default)]
struct Tables {
    values: Vec<i32>,
    starts: HashMap<Vec<i32>, u32>,
}

impl Tables {
    fn add(&mut self, table: Vec<i32>) -> u32 {
        *self.starts.entry(table).or_insert_with_key(|table| {
            self.values.extend(table);
            (self.values.len() - table.len()) as u32
        })
    }
}

/// A term of the estimate: its cells, and its table when added and when taken off, each both ways round.
struct Term {
    cells: [u8; 2],
    tables: [[u32; 2]; 2],
}

impl Term {
    fn on(&self, [first, second]: [u8; 2], sign: usize) -> Lookup {
        let is_turned = first > second;
        Lookup {
            table: self.tables[sign][usize::from(is_turned)],
            cells: [first.min(second), first.max(second)],
        }
    }
}

impl Increments {
    /// `None` if a term reads a cell that is not on the board, or is large.
    pub fn new(permutation: &PermutationTask, estimate: &EstimateTerms) -> Option<Increments> {
        let tokens = permutation.codes.len();
        let mut tables = Tables::default();
        let mut terms = Vec::new();
        for term in &estimate.terms {
            let [first, second] =
                term.lowest_bits.map(|bit| permutation.lowest_bits.iter().position(|&it| it == bit));
            let mut variants = [[0; 2]; 2];
            for (sign, turn) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let mut table = Vec::new();
                for pair in 0..tokens * tokens {
                    let codes =
                        [pair / tokens, pair % tokens].map(|token| usize::from(permutation.codes[token]));
                    // A token of another array may have a code that these cells never hold.
                    let at = codes[turn] * term.strides[0] + codes[1 - turn] * term.strides[1];
                    let value = i32::try_from(term.values.get(at).copied().unwrap_or(0)).ok()?;
                    table.push(if sign == 0 { value } else { value.checked_neg()? });
                }
                variants[sign][turn] = tables.add(table);
            }
            terms.push(Term { cells: [first? as u8, second? as u8], tables: variants });
        }
        let mut all = Increments {
            at_start: estimate.constant,
            firsts: vec![0],
            lookups: Vec::new(),
            values: tables.values,
            tokens,
        };
        for term in &terms {
            all.at_start =
                all.at_start.checked_add(all.value(term.on(term.cells, 0), &permutation.start_board))?;
        }
        let cells: Vec<u8> = (0..permutation.mechanism.cells as u8).collect();
        for edge in permutation.mechanism.edges() {
            let sources = edge.applied(&cells);
            let mut gone: Vec<&Term> = terms.iter().collect();
            for term in &terms {
                let after = term.on(term.cells.map(|cell| sources[cell as usize]), 0);
                match gone.iter().position(|before| before.on(before.cells, 0) == after) {
                    Some(same) => drop(gone.remove(same)),
                    None => all.lookups.push(after),
                }
            }
            all.lookups.extend(gone.iter().map(|term| term.on(term.cells, 1)));
            all.firsts.push(all.lookups.len() as u32);
        }
        (all.at_start.unsigned_abs() < 1 << 60).then_some(all)
    }

    #[inline(always)]
    fn value(&self, Lookup { table, cells }: Lookup, board: &[u8]) -> i64 {
        let [first, second] = cells.map(|cell| usize::from(board[usize::from(cell)]));
        self.values[table as usize + first * self.tokens + second].into()
    }

    /// What the edge with this place adds to the estimate of `board`.
    #[inline(always)]
    pub(super) fn change(&self, edge: usize, board: &[u8]) -> i64 {
        match self.lookups[self.firsts[edge] as usize..self.firsts[edge + 1] as usize] {
            [first, second] => self.value(first, board) + self.value(second, board),
            ref lookups => lookups.iter().map(|&lookup| self.value(lookup, board)).sum(),
        }
    }
}

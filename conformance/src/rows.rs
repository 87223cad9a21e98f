//! Listings that lead to the first row in which another implementation differs.

use std::{mem, ops::Range};

use anyhow::Result;
use bellpepper_core::LinearCombination;
use blstrs::Scalar as Fr;

use crate::hash::RowHasher;
use crate::registry::CircuitId;
use crate::stream::{self, Counts, Row, Sink};

/// Prints `INDEX | A | B | C` for each row in `range`, and with `names` the gadget that made it.
pub fn print_rows(id: CircuitId, range: Range<usize>, names: bool) -> Result<()> {
    stream::run(id, &mut Listing { range, names }).map(drop)
}

/// Prints `FIRST_ROW HASH` for each block of `size` rows, hashed without the leading counts.
pub fn print_blocks(id: CircuitId, size: usize) -> Result<()> {
    let hasher = RowHasher::default();
    let mut blocks = Blocks { size, hasher };
    let rows = stream::run(id, &mut blocks)?.constraints;
    if rows % size != 0 {
        blocks.print(rows - rows % size);
    }
    Ok(())
}

struct Listing {
    range: Range<usize>,
    names: bool,
}

impl Sink for Listing {
    fn wants_row(&self, index: usize) -> bool {
        self.range.contains(&index)
    }

    fn wants_names(&self) -> bool {
        self.names
    }

    fn row(&mut self, seen: Counts, path: &[String], row: &Row) {
        let [a, b, c] = row.each_ref().map(side_text);
        print!("{} | {a} | {b} | {c}", seen.constraints);
        if self.names {
            print!(" # {}", path.join("/"));
        }
        println!();
    }
}

/// Terms as `COEFFICIENT*VARIABLE`; a coefficient is hex, and negative where that is shorter.
fn side_text(side: &LinearCombination<Fr>) -> String {
    let digits = |value: Fr| {
        hex::encode(value.to_bytes_be())
            .trim_start_matches('0')
            .to_owned()
    };
    let term = |(tag, index, value): (u8, usize, &Fr)| {
        let (positive, negative) = (digits(*value), format!("-{}", digits(-value)));
        let shorter = std::cmp::min_by_key(positive, negative, String::len);
        format!("{shorter}*{}{index}", tag as char)
    };
    stream::terms(side).map(term).collect::<Vec<_>>().join(" ")
}

struct Blocks {
    size: usize,
    hasher: RowHasher,
}

impl Blocks {
    fn print(&mut self, first_row: usize) {
        println!("{first_row} {}", mem::take(&mut self.hasher).finish());
    }
}

impl Sink for Blocks {
    fn wants_row(&self, _: usize) -> bool {
        true
    }

    fn row(&mut self, seen: Counts, path: &[String], row: &Row) {
        self.hasher.row(seen, path, row);
        let done = seen.constraints + 1;
        if done.is_multiple_of(self.size) {
            self.print(done - self.size);
        }
    }
}

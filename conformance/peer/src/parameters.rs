//! A parameter file with the layout and counts of `porep-32g`, filled with multiples of the generators.

use std::{fs::File, thread};

use anyhow::Result;
use blst::{
    blst_p1, blst_p1_add_or_double, blst_p1_generator, blst_p1_serialize, blst_p2,
    blst_p2_add_or_double, blst_p2_generator, blst_p2_serialize,
};
use memmap2::MmapMut;
use rustix::fs::{memfd_create, MemfdFlags};

use crate::partition::{AUX, INPUTS, INPUTS_IN_B, ROWS};

const G1_BYTES: usize = 96;
const G2_BYTES: usize = 192;

/// The points repeat with this prime period, so a sum seldom meets two equal ones.
const DISTINCT: usize = 131_071;

/// The file lives in memory, and is gone once it is neither open nor mapped.
pub fn synthetic() -> Result<File> {
    // SAFETY: the generators are static, and each buffer has the length of one encoded point.
    let g1 = multiples(G1_BYTES, |sum: *mut blst_p1, out| unsafe {
        blst_p1_add_or_double(sum, sum, blst_p1_generator());
        blst_p1_serialize(out, sum);
    });
    // SAFETY: likewise.
    let g2 = multiples(G2_BYTES, |sum: *mut blst_p2, out| unsafe {
        blst_p2_add_or_double(sum, sum, blst_p2_generator());
        blst_p2_serialize(out, sum);
    });
    let (p, q) = (&g1[..G1_BYTES], &g2[..G2_BYTES]);
    let key = [p, p, q, q, p, q].concat();
    let in_b = INPUTS_IN_B + AUX.in_b;
    let sections = [
        (INPUTS, G1_BYTES, &g1),
        (ROWS.next_power_of_two() - 1, G1_BYTES, &g1),
        (AUX.all, G1_BYTES, &g1),
        (INPUTS + AUX.in_a, G1_BYTES, &g1),
        (in_b, G1_BYTES, &g1),
        (in_b, G2_BYTES, &g2),
    ];

    let file = File::from(memfd_create("parameters", MemfdFlags::empty())?);
    let lengths = sections.iter().map(|(count, size, _)| 4 + count * size);
    file.set_len((key.len() + lengths.sum::<usize>()) as u64)?;
    // SAFETY: nothing else has this file yet.
    let mut map = unsafe { MmapMut::map_mut(&file)? };
    let (head, mut rest) = map.split_at_mut(key.len());
    head.copy_from_slice(&key);
    for (count, size, points) in sections {
        let section;
        (section, rest) = rest.split_at_mut(4 + count * size);
        section[..4].copy_from_slice(&u32::try_from(count)?.to_be_bytes());
        repeat(
            points,
            &mut section[4..],
            thread::available_parallelism()?.get(),
        );
    }
    Ok(file)
}

/// `step` adds the generator to a sum, and encodes the result.
fn multiples<P: Default>(size: usize, step: impl Fn(*mut P, *mut u8)) -> Vec<u8> {
    let mut sum = P::default();
    let mut encoded = vec![0; DISTINCT * size];
    for point in encoded.chunks_mut(size) {
        step(&mut sum, point.as_mut_ptr());
    }
    encoded
}

fn repeat(pattern: &[u8], target: &mut [u8], threads: usize) {
    let share = target
        .len()
        .div_ceil(threads)
        .next_multiple_of(pattern.len());
    thread::scope(|scope| {
        for part in target.chunks_mut(share) {
            scope.spawn(|| {
                for piece in part.chunks_mut(pattern.len()) {
                    piece.copy_from_slice(&pattern[..piece.len()]);
                }
            });
        }
    });
}

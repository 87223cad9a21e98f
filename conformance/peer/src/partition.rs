//! Random values with the counts of a `porep-32g` partition.

use std::{ffi::c_void, ptr, slice};

use anyhow::{ensure, Result};
use blst::{blst_fr, blst_fr_from_uint64};
use supraseal_c2::Assignment;

pub const INPUTS: usize = 328;
pub const ROWS: usize = 130_278_541 + INPUTS;

/// A kind of auxiliary variable: how many there are, and how many occur in A and in B.
#[derive(Clone, Copy)]
pub struct Variables {
    pub all: usize,
    pub in_a: usize,
    pub in_b: usize,
}

pub const AUX: Variables = Variables {
    all: 130_169_893,
    in_a: 129_753_292,
    in_b: 33_112_281,
};

/// Those of them that are full field elements. The others are bits.
const FULL: Variables = Variables {
    all: 1_699_102,
    in_a: 1_288_261,
    in_b: 1_229_274,
};

/// Of the inputs, only the constant one occurs in B.
pub const INPUTS_IN_B: usize = 1;
static INPUT_DENSITY: [usize; INPUTS.div_ceil(64)] = [1, 0, 0, 0, 0, 0];

pub struct Partition {
    inputs: Vec<blst_fr>,
    /// Stands for the witness and for a, b and c: their transforms cost the same for any values.
    values: &'static [blst_fr],
    a_density: Vec<usize>,
    b_density: Vec<usize>,
}

impl Partition {
    pub fn synthetic() -> Result<Self> {
        let values = pinned(ROWS)?;
        let mut a_density = vec![0; AUX.all.div_ceil(64)];
        let mut b_density = a_density.clone();
        let mut one = blst_fr::default();
        // SAFETY: the source has the four limbs that blst reads.
        unsafe { blst_fr_from_uint64(&mut one, [1, 0, 0, 0].as_ptr()) };

        let mut full = FULL;
        let mut bits = Variables {
            all: AUX.all - FULL.all,
            in_a: AUX.in_a - FULL.in_a,
            in_b: AUX.in_b - FULL.in_b,
        };
        for (index, value) in values[..AUX.all].iter_mut().enumerate() {
            let left = if fastrand::usize(..AUX.all - index) < full.all {
                *value = full_scalar();
                &mut full
            } else {
                if fastrand::bool() {
                    *value = one;
                }
                &mut bits
            };
            a_density[index / 64] |= draw(&mut left.in_a, left.all) << (index % 64);
            b_density[index / 64] |= draw(&mut left.in_b, left.all) << (index % 64);
            left.all -= 1;
        }
        Ok(Self {
            inputs: (0..INPUTS).map(|_| full_scalar()).collect(),
            values,
            a_density,
            b_density,
        })
    }

    pub fn assignment(&self) -> Assignment<blst_fr> {
        Assignment {
            a_aux_density: self.a_density.as_ptr(),
            a_aux_bit_len: AUX.all,
            a_aux_popcount: AUX.in_a,
            b_inp_density: INPUT_DENSITY.as_ptr(),
            b_inp_bit_len: INPUTS,
            b_inp_popcount: INPUTS_IN_B,
            b_aux_density: self.b_density.as_ptr(),
            b_aux_bit_len: AUX.all,
            b_aux_popcount: AUX.in_b,
            a: self.values.as_ptr(),
            b: self.values.as_ptr(),
            c: self.values.as_ptr(),
            abc_size: ROWS,
            inp_assignment_data: self.inputs.as_ptr(),
            inp_assignment_size: INPUTS,
            aux_assignment_data: self.values.as_ptr(),
            aux_assignment_size: AUX.all,
        }
    }
}

/// 1 or 0, so that exactly `wanted` of the next `among` draws give 1 (Knuth's algorithm S).
fn draw(wanted: &mut usize, among: usize) -> usize {
    let taken = usize::from(fastrand::usize(..among) < *wanted);
    *wanted -= taken;
    taken
}

/// Any number below the modulus is some element's Montgomery form.
pub fn full_scalar() -> blst_fr {
    let mut l = [(); 4].map(|()| fastrand::u64(..));
    l[3] >>= 2;
    blst_fr { l }
}

/// Zeros in page-locked memory that is never freed.
fn pinned(count: usize) -> Result<&'static mut [blst_fr]> {
    extern "C" {
        fn cudaMallocHost(memory: *mut *mut c_void, bytes: usize) -> i32;
    }
    let mut memory = ptr::null_mut();
    // SAFETY: on success the runtime gives that many page-aligned bytes, which are then zeroed.
    unsafe {
        let code = cudaMallocHost(&mut memory, count * size_of::<blst_fr>());
        ensure!(code == 0, "cudaMallocHost failed with error {code}");
        ptr::write_bytes(memory.cast::<blst_fr>(), 0, count);
        Ok(slice::from_raw_parts_mut(memory.cast(), count))
    }
}

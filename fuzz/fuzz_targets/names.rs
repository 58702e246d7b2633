#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| melonpit_fuzz::checks::names(bytes));

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| melonpit_fuzz::checks::push_endpoints(bytes));

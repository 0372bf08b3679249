//! Rewrite systems, in the ARI format and as Prolog text.
#![no_main]

use hornwood::rewrite::Theory;
use hornwood::syntax::Source;
use hornwood::term::Terms;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for name in ["fuzz.ari", "fuzz.pl"] {
        let _ = Theory::read(&Source::new(name, text), &mut Terms::new());
    }
});

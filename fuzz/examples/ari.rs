//! Rewrite systems, in the ARI format and as Prolog text.
#![no_main]

use hornwood::rewrite::Specification;
use hornwood::syntax::Source;
use hornwood::term::Terms;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for name in ["fuzz.ari", "fuzz.pl"] {
        let _ = Specification::read(&mut Terms::new(), &Source::new(name, text));
    }
});

//! Folding a term from the bottom up, with each shared subterm visited once.

use smallvec::{SmallVec, smallvec};

use crate::collections::HashMap;
use crate::term::{Term, Terms};

/// Gives each subterm that has no value one, made from those of its arguments, from left to right.
pub(super) fn bottom_up<T: Copy>(
    terms: &Terms,
    root: Term,
    values: &mut HashMap<Term, T>,
    mut value: impl FnMut(Term, &[T]) -> T,
) -> T {
    // Each term waits for its arguments if its flag is set. Their values are then the last ones in `done`.
    let mut stack: SmallVec<[_; 16]> = smallvec![(root, false)];
    let mut done: SmallVec<[T; 16]> = SmallVec::new();
    while let Some((term, waited)) = stack.pop() {
        let args = terms.args(term);
        if !waited && let Some(&known) = values.get(&term) {
            done.push(known);
        } else if waited || args.is_empty() {
            let first = done.len() - args.len();
            let new = value(term, &done[first..]);
            values.insert(term, new);
            done.truncate(first);
            done.push(new);
        } else {
            stack.push((term, true));
            args.iter().rev().for_each(|&arg| stack.push((arg, false)));
        }
    }
    done[0]
}

/// The number of nodes in a term when it is written out, up to [`usize::MAX`]. `sizes` holds those known.
pub(super) fn size(terms: &Terms, term: Term, sizes: &mut HashMap<Term, usize>) -> usize {
    bottom_up(terms, term, sizes, |_, args| args.iter().fold(1, |size, arg| arg.saturating_add(size)))
}

//! Deletion in halves.

/// Deletes all the items that it can, and gives back the others, in order.
///
/// `enough` gets the items that would be left, and says whether they are enough. If some items are not
/// enough, no part of them may be. The result is then the same as from trying each item once, from the left.
///
/// This is Hwang's binary splitting: it tries a run of items about as long as it expects to be able to
/// delete, and bisects a run that is refused. `expected` is a first guess at how many items are needed.
pub(super) fn minimize<T: Copy, E>(
    items: &[T],
    expected: usize,
    mut enough: impl FnMut(&[T]) -> Result<bool, E>,
) -> Result<Vec<T>, E> {
    // The guess weighs as much as one needed item and the run before it.
    let guess = items.len().saturating_sub(expected) as f64 / expected.max(1) as f64;
    let (mut left, mut kept) = (items.to_vec(), 0);
    let mut delete = |left: &mut Vec<T>, from: usize, count: usize| {
        let shorter = [&left[..from], &left[from + count..]].concat();
        let deleted = enough(&shorter)?;
        if deleted {
            *left = shorter;
        }
        Ok(deleted)
    };
    while kept < left.len() {
        let gap = ((items.len() - left.len()) as f64 + guess) / (kept + 1) as f64;
        let mut run = ((0.7 * gap + 0.9) as usize).clamp(1, left.len() - kept);
        if delete(&mut left, kept, run)? {
            continue;
        }
        while run > 1 {
            let half = run / 2;
            run = if delete(&mut left, kept, half)? { run - half } else { half };
        }
        kept += 1;
    }
    Ok(left)
}

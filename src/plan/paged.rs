//! An array that takes memory only where it has been written to.

const PAGE: usize = 32;

/// Tables with an entry for each object are read at every step, but most of their entries are never used.
#[derive(Clone, Debug)]
pub(super) struct Paged<T> {
    len: usize,
    /// Where each page starts in `items`. All the unwritten ones share the first, which stays blank.
    pages: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Paged<T> {
    pub fn new(len: usize, blank: T) -> Self {
        Self { len, pages: vec![0; len.div_ceil(PAGE)], items: vec![blank; PAGE] }
    }

    /// Appends blank entries, and gives the index of the first.
    pub fn grow(&mut self, more: usize) -> usize {
        self.len += more;
        self.pages.resize(self.len.div_ceil(PAGE), 0);
        self.len - more
    }

    #[inline]
    pub fn get(&self, index: usize) -> T {
        self.items[self.pages[index / PAGE] as usize + index % PAGE]
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> &mut T {
        let page = &mut self.pages[index / PAGE];
        if *page == 0 {
            *page = self.items.len() as u32;
            self.items.extend_from_within(..PAGE);
        }
        &mut self.items[*page as usize + index % PAGE]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.pages) + size_of_val(&*self.items)
    }
}

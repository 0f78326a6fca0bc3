//! The memory of a table.

use std::ops::{Deref, DerefMut, Range};

/// When an exact table gives up its older layers. A verdict needs only the newest, and the seekers' moves need all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Eviction {
    Never,
    WhenMemoryIsShort,
    WhenLarge,
    Always,
}

impl Eviction {
    /// What it comes to for a table of so many bytes. That is never [`Eviction::WhenLarge`].
    pub fn at(self, bytes: u64) -> Self {
        match self {
            Self::WhenLarge if bytes <= 4 << 20 => Self::Never,
            Self::WhenLarge => Self::Always,
            other => other,
        }
    }
}

/// A set of vertices for each cell of a table.
#[derive(Default)]
pub(crate) struct Layer {
    words: Vec<u64>,
    /// The words in use. They start on a cache line, so that no set straddles two.
    used: Range<usize>,
}

impl Deref for Layer {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.words[self.used.clone()]
    }
}

impl DerefMut for Layer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.words[self.used.clone()]
    }
}

impl Layer {
    pub fn zeroed(len: usize) -> Self {
        let mut words = vec![0; len + 7];
        crate::limits::prefer_large_pages(&mut words);
        let start = words.as_ptr().align_offset(64).min(7);
        Self { words, used: start..start + len }
    }
}

//! A prepared model as bytes that can be used where they are mapped.
//!
//! Values follow each other with no names, in this machine's byte order, so only the build that wrote them reads them.

use std::ops::{Deref, Range};
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;

/// Each section starts at a multiple of this, as vectors need.
const ALIGNMENT: usize = 64;

pub(crate) trait Stored: Sized {
    fn write(&self, bytes: &mut Vec<u8>);
    fn read(reader: &mut Reader) -> Option<Self>;
}

/// Stores a struct as its fields in turn.
macro_rules! stored {
    ($name:ident { $($field:ident),* $(,)? }) => {
        impl $crate::stored::Stored for $name {
            fn write(&self, bytes: &mut Vec<u8>) {
                $($crate::stored::Stored::write(&self.$field, bytes);)*
            }

            fn read(reader: &mut $crate::stored::Reader) -> Option<Self> {
                Some(Self { $($field: $crate::stored::Stored::read(reader)?),* })
            }
        }
    };
}
pub(crate) use stored;

pub(crate) struct Reader {
    map: Arc<Mmap>,
    done: usize,
}

impl Reader {
    pub fn new(map: Arc<Mmap>) -> Self {
        Self { map, done: 0 }
    }

    fn take(&mut self, count: usize) -> Option<Range<usize>> {
        let range = self.done..self.done.checked_add(count).filter(|&end| end <= self.map.len())?;
        self.done = range.end;
        Some(range)
    }
}

/// A slice of plain values, in memory or in a mapped file.
pub(crate) enum Section<T> {
    Owned(Vec<T>),
    Mapped(Arc<Mmap>, Range<usize>),
}

impl<T: Pod> Section<T> {
    #[inline]
    pub fn to_mut(&mut self) -> &mut Vec<T> {
        match self {
            Self::Owned(values) => values,
            Self::Mapped(..) => unreachable!("a prepared model is only read"),
        }
    }
}

impl<T> Default for Section<T> {
    fn default() -> Self {
        Self::Owned(Vec::new())
    }
}

impl<T> From<Vec<T>> for Section<T> {
    fn from(values: Vec<T>) -> Self {
        Self::Owned(values)
    }
}

impl<T: Pod> Deref for Section<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Owned(values) => values,
            Self::Mapped(map, range) => bytemuck::cast_slice(&map[range.clone()]),
        }
    }
}

impl<T: Pod> Stored for Section<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.len().write(bytes);
        bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
        bytes.extend_from_slice(bytemuck::cast_slice(self));
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let size = usize::read(reader)?.checked_mul(size_of::<T>())?;
        reader.done = reader.done.next_multiple_of(ALIGNMENT);
        let range = reader.take(size)?;
        Some(Self::Mapped(reader.map.clone(), range))
    }
}

impl Stored for usize {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.to_ne_bytes());
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let range = reader.take(size_of::<Self>())?;
        Some(bytemuck::pod_read_unaligned(&reader.map[range]))
    }
}

impl Stored for f32 {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.to_bits() as usize).write(bytes);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        Some(Self::from_bits(usize::read(reader)?.try_into().ok()?))
    }
}

impl Stored for String {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.len().write(bytes);
        bytes.extend(self.as_bytes());
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let length = usize::read(reader)?;
        let range = reader.take(length)?;
        Some(str::from_utf8(&reader.map[range]).ok()?.to_owned())
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.len().write(bytes);
        self.iter().for_each(|item| item.write(bytes));
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        (0..usize::read(reader)?).map(|_| T::read(reader)).collect()
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        usize::from(self.is_some()).write(bytes);
        self.iter().for_each(|item| item.write(bytes));
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        Some(Vec::read(reader)?.pop())
    }
}

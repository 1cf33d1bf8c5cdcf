//! Tensors in a memory-mapped safetensors file.

use std::fs::File;
use std::path::Path;

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use memmap2::Mmap;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::Error;

/// The file opens with the length of its header, as a u64.
const LENGTH_PREFIX: usize = 8;

pub(crate) struct Weights {
    #[cfg_attr(not(unix), expect(dead_code))]
    file: File,
    map: Mmap,
    data_start: usize,
    metadata: Metadata,
}

/// A tensor's place in the file, once its shape is checked.
#[derive(Clone, Copy)]
pub(crate) struct Tensor {
    start: usize,
    dtype: Dtype,
    rows: usize,
    columns: usize,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::io(path))?;
        // SAFETY: the mapping is only read, and cached files are replaced by renaming, never written in place.
        #[expect(unsafe_code)]
        let map = unsafe { Mmap::map(&file) }.map_err(Error::io(path))?;
        let (header, metadata) = SafeTensors::read_metadata(&map)
            .map_err(|cause| Error::Unsupported(format!("{}: {cause}", path.display())))?;
        Ok(Self { file, map, data_start: LENGTH_PREFIX + header, metadata })
    }

    /// Gives back the memory of the pages that were read. They are read from the file again if they are needed.
    pub fn release(&self) {
        // SAFETY: the mapping is shared and read-only, so its pages come back with the same bytes.
        #[cfg(unix)]
        #[expect(unsafe_code)]
        let _ = unsafe { self.map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }

    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor, Error> {
        let unsupported = |problem: String| Err(Error::Unsupported(format!("its tensor `{name}` {problem}")));
        match self.metadata.info(name) {
            None => unsupported("is missing".to_owned()),
            Some(info) if info.shape != shape => unsupported(format!("has shape {:?}, not {shape:?}", info.shape)),
            Some(info) if ![Dtype::F32, Dtype::F16, Dtype::BF16].contains(&info.dtype) => {
                unsupported(format!("is of type {}", info.dtype))
            }
            Some(info) => Ok(Tensor {
                start: self.data_start + info.data_offsets.0,
                dtype: info.dtype,
                rows: shape.iter().rev().skip(1).product(),
                columns: shape.last().copied().unwrap_or(1),
            }),
        }
    }

    pub fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let tensor = self.tensor(name, shape)?;
        let length = tensor.rows * tensor.columns * tensor.dtype.bitsize() / 8;
        Ok(decode(tensor.dtype, &self.map[tensor.start..][..length]))
    }

    /// One row of a table. The embedding table is half the file, so it stays on disk.
    pub fn row(&self, table: Tensor, row: usize) -> Result<Vec<f32>, Error> {
        if row >= table.rows {
            return Err(Error::Unsupported(format!("its tokenizer gives id {row}, past the embedding table")));
        }
        let mut bytes = vec![0; table.columns * table.dtype.bitsize() / 8];
        self.copy(table.start + row * bytes.len(), &mut bytes).map_err(|cause| Error::Inference(cause.to_string()))?;
        Ok(decode(table.dtype, &bytes))
    }

    /// Through the mapping, the system would keep many pages around each row, and soon the whole table.
    #[cfg(unix)]
    fn copy(&self, start: usize, bytes: &mut [u8]) -> std::io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(&self.file, bytes, start as u64)
    }

    #[cfg(not(unix))]
    fn copy(&self, start: usize, bytes: &mut [u8]) -> std::io::Result<()> {
        bytes.copy_from_slice(&self.map[start..][..bytes.len()]);
        Ok(())
    }
}

fn decode(dtype: Dtype, bytes: &[u8]) -> Vec<f32> {
    match dtype {
        Dtype::F16 => {
            // In pieces that stay in cache, since the file's tensors need not be aligned.
            let mut values = vec![0.0; bytes.len() / 2];
            for (values, bytes) in values.chunks_mut(4096).zip(bytes.chunks(2 * 4096)) {
                Vec::from_iter(bytes.as_chunks().0.iter().map(|b| f16::from_le_bytes(*b))).convert_to_f32_slice(values);
            }
            values
        }
        Dtype::BF16 => bytes.as_chunks().0.iter().map(|b| bf16::from_le_bytes(*b).to_f32()).collect(),
        _ => bytes.as_chunks().0.iter().map(|b| f32::from_le_bytes(*b)).collect(),
    }
}

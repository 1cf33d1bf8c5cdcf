//! Tensors in a safetensors file.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::Error;
use crate::attention::pieces;
use crate::linear::Dense;
use crate::stored::{Section, stored};

/// The file opens with the length of its header, as a u64.
const LENGTH_PREFIX: usize = 8;
/// The format's own limit.
const MAX_HEADER_BYTES: u64 = 100_000_000;
const TYPES: [Dtype; 3] = [Dtype::F32, Dtype::F16, Dtype::BF16];

/// The open file, which any number of threads can read at once.
pub(crate) struct WeightsFile {
    pub file: File,
    pub path: PathBuf,
}

impl WeightsFile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self { file: File::open(path).map_err(Error::io(path))?, path: path.to_owned() })
    }

    pub fn size(&self) -> Result<usize, Error> {
        Ok(self.file.metadata().map_err(Error::io(&self.path))?.len() as usize)
    }

    pub fn bytes(&self, start: usize, count: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; count];
        read_at(&self.file, &mut bytes, start as u64).map_err(Error::io(&self.path))?;
        Ok(bytes)
    }
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], start: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, start)
}

#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], start: u64) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        match std::os::windows::fs::FileExt::seek_read(file, &mut bytes[done..], start + done as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => done += count,
        }
    }
    Ok(())
}

/// The file with its list of tensors.
pub(crate) struct Weights<'a> {
    file: &'a WeightsFile,
    data_start: usize,
    metadata: Metadata,
}

/// A dense layer as the file has it.
pub(crate) struct Rows {
    weights: Vec<f32>,
    bias: Vec<f32>,
}

/// The table of word embeddings. It is half the file and a text needs few of its rows, so it stays there.
pub(crate) struct Table {
    start: usize,
    /// Its place in [`TYPES`].
    kind: usize,
    row_bytes: usize,
    /// The CRC of each row, as it was when the file's digest was checked.
    checksums: Section<u32>,
}

stored!(Table { start, kind, row_bytes, checksums });

impl<'a> Weights<'a> {
    pub fn new(file: &'a WeightsFile) -> Result<Self, Error> {
        let unreadable = |cause: &str| Error::Unsupported(format!("{}: {cause}", file.path.display()));
        let after_prefix = file.size()?.checked_sub(LENGTH_PREFIX).ok_or_else(|| unreadable("it has no header"))?;
        let header = u64::from_le_bytes(bytemuck::pod_read_unaligned(&file.bytes(0, LENGTH_PREFIX)?));
        if header > MAX_HEADER_BYTES.min(after_prefix as u64) {
            return Err(unreadable("its header is too long for a safetensors file"));
        }
        let header = file.bytes(LENGTH_PREFIX, header as usize)?;
        let metadata: Metadata = serde_json::from_slice(&header).map_err(|cause| unreadable(&cause.to_string()))?;
        if metadata.data_len() != after_prefix - header.len() {
            return Err(unreadable("its size is not what its header says"));
        }
        Ok(Self { file, data_start: LENGTH_PREFIX + header.len(), metadata })
    }

    /// Where a tensor starts, and the place of its type in [`TYPES`].
    fn find(&self, name: &str, shape: &[usize]) -> Result<(usize, usize), Error> {
        let unsupported = |problem: String| Error::Unsupported(format!("its tensor `{name}` {problem}"));
        let info = self.metadata.info(name).ok_or_else(|| unsupported("is missing".to_owned()))?;
        if info.shape != shape {
            return Err(unsupported(format!("has shape {:?}, not {shape:?}", info.shape)));
        }
        match TYPES.iter().position(|&dtype| dtype == info.dtype) {
            Some(kind) => Ok((self.data_start + info.data_offsets.0, kind)),
            None => Err(unsupported(format!("is of type {}", info.dtype))),
        }
    }

    pub fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let (start, kind) = self.find(name, shape)?;
        let length = shape.iter().product::<usize>() * TYPES[kind].bitsize() / 8;
        let values = decode(TYPES[kind], &self.file.bytes(start, length)?);
        // A fold is vectorised, and `all` is not.
        if !values.iter().fold(true, |are_finite, value| are_finite & value.is_finite()) {
            return Err(Error::Unsupported(format!("its tensor `{name}` has a value that is not a number")));
        }
        Ok(values)
    }

    pub fn dense(&self, name: &str, inputs: usize, outputs: usize) -> Result<Rows, Error> {
        let weights = self.read(&format!("{name}.weight"), &[outputs, inputs])?;
        Ok(Rows { weights, bias: self.read(&format!("{name}.bias"), &[outputs])? })
    }

    pub fn table(&self, name: &str, rows: usize, columns: usize) -> Result<Table, Error> {
        let (start, kind) = self.find(name, &[rows, columns])?;
        let row_bytes = columns * TYPES[kind].bitsize() / 8;
        let mut checksums = Vec::with_capacity(rows);
        for rows in pieces(rows, 128) {
            let bytes = self.file.bytes(start + rows.start * row_bytes, rows.len() * row_bytes)?;
            checksums.extend(bytes.chunks_exact(row_bytes).map(crc32fast::hash));
        }
        Ok(Table { start, kind, row_bytes, checksums: checksums.into() })
    }
}

impl Rows {
    /// Each output's weights and bias.
    pub fn iter(&self) -> impl Iterator<Item = (&[f32], f32)> {
        self.weights.chunks_exact(self.weights.len() / self.bias.len()).zip(self.bias.iter().copied())
    }

    pub fn padded(&self, inputs: usize, outputs: usize) -> Dense {
        let mut dense = Dense::new(inputs, outputs);
        for (output, (row, bias)) in self.iter().enumerate() {
            dense.set(output, row, bias);
        }
        dense
    }
}

impl Table {
    pub fn row(&self, file: &WeightsFile, row: usize) -> Result<Vec<f32>, Error> {
        let Some(&checksum) = self.checksums.get(row) else {
            return Err(Error::Unsupported(format!("its tokenizer gives id {row}, past the embedding table")));
        };
        let bytes = file.bytes(self.start + row * self.row_bytes, self.row_bytes)?;
        if crc32fast::hash(&bytes) != checksum {
            return Err(Error::Changed(file.path.clone()));
        }
        Ok(decode(TYPES[self.kind], &bytes))
    }
}

fn decode(dtype: Dtype, bytes: &[u8]) -> Vec<f32> {
    match dtype {
        Dtype::F16 => {
            // In pieces that stay in cache, since the bytes need not be aligned.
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

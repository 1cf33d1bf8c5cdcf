//! The encoder against the plain transformer, and against itself on other instructions and threads.

use nexus_entail::{Cpu, Error};

use crate::plain::dot;
use crate::toy::{END, LAYERS, START, Toy, text};

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

#[test]
fn both_families_score_as_in_floats() {
    for toy in [Toy::new("deberta"), Toy::new("roberta")] {
        let model = toy.load(Cpu::best(), None).unwrap();
        for tokens in [4, 16, 17, 64, 65, 99] {
            let ((first, premise), (second, hypothesis)) = (text(tokens - 4), text(1));
            let expected = toy.probabilities(&[&[START], &first[..], &[END], &second, &[END]].concat());
            let scores = model.score(&[(&premise, &hypothesis)]).unwrap()[0];
            for (found, expected) in [scores.entailment, scores.neutral, scores.contradiction].iter().zip(&expected) {
                assert!((found - expected).abs() < 0.04, "{}, {tokens} tokens: {scores:?}, not {expected}", toy.root);
            }
        }
    }
}

/// The longer text reaches distances past the last bucket, and past the tables by distance.
#[test]
fn each_word_is_read_as_in_floats() {
    let toy = Toy::new("deberta");
    let model = toy.load(Cpu::best(), None).unwrap();
    for (before, after) in [(5, 30), (270, 101)] {
        let ((first, premise), (second, answer)) = (text(before), text(after));
        let layers = toy.layers(&[&[START], &first[..], &[END], &second, &[END]].concat());
        let words = model.read(&premise, &Vec::from_iter(answer.split(' ')), LAYERS).unwrap();
        assert_eq!((words.len(), words[0].len()), (after, LAYERS));
        let mut errors = Vec::new();
        for (token, views) in (before + 2..).zip(words) {
            for (view, layer) in views.iter().zip(&layers) {
                assert!(cosine(&view.state, &layer.states[token]) > 0.998, "token {token}");
                let cosines = layer.states[1..=before].iter().map(|state| cosine(state, &layer.states[token]));
                assert!((view.likeness - cosines.fold(-1.0, f32::max)).abs() < 0.02, "token {token}");
                for (head, shares) in layer.shares.iter().enumerate() {
                    let shares = &shares[token][1..=before];
                    let (total, peak) = (shares.iter().sum::<f32>(), shares.iter().copied().fold(0.0, f32::max));
                    errors.extend([view.attention[head] / total, view.peak_attention[head] / peak].map(f32::ln));
                }
            }
        }
        let mean = errors.iter().map(|error| error.abs()).sum::<f32>() / errors.len() as f32;
        assert!(mean < 0.05 && errors.iter().all(|error| error.abs() < 0.4), "{mean}: {errors:?}");
    }
}

#[test]
fn instructions_and_threads_change_no_bit() {
    let (deberta, roberta) = (Toy::new("deberta"), Toy::new("roberta"));
    let mut results = Vec::new();
    for cpu in Cpu::available() {
        let (reader, judge) = (deberta.load(cpu, None).unwrap(), roberta.load(cpu, None).unwrap());
        for threads in [1, 3] {
            let mut bits = crc32fast::Hasher::new();
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                for count in [0, 1, 9, 14, 21, 40, 100, 190, 2043] {
                    let premise = text(count).1;
                    for view in reader.read(&premise, &["w1", "w2"], LAYERS).unwrap().concat() {
                        let numbers = [view.state, view.attention, view.peak_attention, vec![view.likeness]].concat();
                        bits.update(bytemuck::cast_slice(&numbers));
                    }
                    for scores in judge.score(&[(&premise, "w1")]).unwrap_or_default() {
                        bits.update(bytemuck::cast_slice(&[scores.entailment, scores.contradiction]));
                    }
                }
            });
            results.push((cpu.name(), threads, bits.finalize()));
        }
    }
    // The constant holds kinds of CPU to each other that no one machine has.
    assert!(results.iter().all(|&(_, _, bits)| bits == 1_603_390_504), "{results:?}");
}

#[test]
fn weights_that_are_no_numbers_give_no_score() {
    for (tensor, value) in
        [("deberta.embeddings.word_embeddings.weight", f32::NAN), ("pooler.dense.bias", f32::INFINITY)]
    {
        let mut toy = Toy::new("deberta");
        toy.tensors.get_mut(tensor).unwrap().1.fill(value);
        toy.save();
        let scores = toy.load(Cpu::best(), None).and_then(|model| model.score(&[("w1", "w2")]));
        assert!(scores.unwrap_err().to_string().contains("not a number"));
    }
}

#[test]
fn a_cut_file_is_refused() {
    let toy = Toy::new("deberta");
    let path = toy.folder.path().join("model.safetensors");
    let whole = std::fs::read(&path).unwrap();
    for length in [0, 7, 100, whole.len() - 1] {
        std::fs::write(&path, &whole[..length]).unwrap();
        assert!(matches!(toy.load(Cpu::best(), None), Err(Error::Unsupported(_))), "{length} bytes");
    }
}

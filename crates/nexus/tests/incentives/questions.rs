//! Questions with the answers that the sets' makers have labelled.

use std::path::Path;

use serde_json::Value;

/// Two of long answers with their working, and three of short ones.
const SETS: [&str; 5] = ["mmlupro", "gsm8k", "evouna-nq", "evouna-tq", "truthfulqa"];

pub struct Question {
    pub query: String,
    /// Two or three, from different models.
    pub right: Vec<String>,
    /// About half of the questions have one.
    pub wrong: Option<String>,
}

/// The first of each set in turn.
pub fn load(count: usize) -> Vec<Question> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/verify");
    let texts = SETS.map(|name| std::fs::read_to_string(folder.join(format!("consensus-{name}.jsonl"))).unwrap());
    let mut lines: Vec<(usize, &str)> = texts.iter().flat_map(|text| text.lines().enumerate()).collect();
    lines.sort_by_key(|(number, _)| *number);
    lines.iter().take(count).map(|(_, line)| read(&serde_json::from_str(line).unwrap())).collect()
}

fn read(case: &Value) -> Question {
    let mut question = Question { query: case["query"].as_str().unwrap().to_owned(), right: Vec::new(), wrong: None };
    for answer in case["answers"].as_array().unwrap() {
        let text = answer["text"].as_str().unwrap().to_owned();
        if case["label"]["wrong"].as_array().unwrap().contains(&answer["agent"]) {
            question.wrong = Some(text);
        } else {
            question.right.push(text);
        }
    }
    question
}

//! Responses of an OpenAI-style API, bare or as the lines of a batch's output.

use super::found::Found;
use super::glimpse::Glimpse;
use super::json::{Derived, Extended, JsonRows};
use super::logprobs::{ANSWER_PROBABILITY, COMPLETION, answer_probability, bare, content_text};
use crate::error::Result;
use crate::import::json::{Kind, Node};
use crate::import::table::{Meaning, Table};
use crate::notice::BadRow;
use crate::options::{Options, catalogue};
use crate::vocabulary::{self, STATED_CONFIDENCE};

const PREDICTED: &str = "predicted_answer";
/// The keys under which a row may keep the API's reply.
const WRAPPERS: [&str; 4] = ["response", "body", "completion", "result"];
/// How many failed requests may come before the first reply.
const LOOKED_AT: u64 = 200;

pub fn open<'a>(glimpse: &Glimpse<'a>, options: &Options) -> Result<Option<Found<'a>>> {
    let Some(rows) = JsonRows::with_keys(glimpse, options, &WRAPPERS) else { return Ok(None) };
    let mut keys: Option<Vec<String>> = None;
    rows.look(LOOKED_AT, |row| {
        keys = reply(row).map(|_| row.members().filter_map(|(key, _)| key.text()).collect());
        keys.is_none()
    });
    let Some(keys) = keys else { return Ok(None) };
    // A table that gives its own confidence beside the replies is an ordinary table.
    let is_confidence = |key: &String| {
        key == ANSWER_PROBABILITY || vocabulary::position(vocabulary::CONFIDENCE, &vocabulary::normal(key)).is_some()
    };
    let named = options.texts(&catalogue::CONFIDENCE);
    let derived = |column: &String| column == ANSWER_PROBABILITY || column == STATED_CONFIDENCE;
    if if named.is_empty() { keys.iter().any(is_confidence) } else { !named.iter().any(derived) } {
        return Ok(None);
    }
    let id = ["custom_id", "id"].into_iter().find(|id| keys.iter().any(|key| key == id)).map(str::to_owned);
    let meaning = Meaning {
        confidence: vec![ANSWER_PROBABILITY.to_owned(), STATED_CONFIDENCE.to_owned()],
        predicted: Some(PREDICTED.to_owned()),
        item: id.clone(),
        id,
        without_confidence: Some(
            "These are completions without a confidence. Request them with \"logprobs\": true and \
            \"top_logprobs\": 20, or ask the model to end with a line such as “Confidence: 85%”."
                .to_owned(),
        ),
        ..Meaning::default()
    };
    let rows = Extended { rows, derive: |row: Node<'_>| Ok(cells(row)) };
    Ok(Some(Found::table(Table::new(rows, &[ANSWER_PROBABILITY, PREDICTED, COMPLETION]).meaning(meaning))))
}

/// The first choice of a reply.
struct Reply<'a> {
    content: Node<'a>,
    logprobs: Option<Node<'a>>,
}

fn reply(row: Node<'_>) -> Option<Reply<'_>> {
    let [choices, output] = row.pick(["choices", "output"]);
    let chat = || {
        let [message, text, logprobs, index] = choices?.items().next()?.pick(["message", "text", "logprobs", "index"]);
        // The choices of a multiple-choice question have a `text` too, but neither of these.
        let text = text.filter(|_| logprobs.is_some() && index.is_some());
        Some(Reply { content: message.and_then(|message| message.get("content")).or(text)?, logprobs })
    };
    let responses = || {
        let mut parts = output?.items().filter_map(|item| item.get("content")).flat_map(Node::items);
        let part = parts.find(|part| part.get("type").is_some_and(|kind| kind.raw() == b"output_text"))?;
        Some(Reply { content: part.get("text")?, logprobs: part.get("logprobs") })
    };
    chat().or_else(responses).or_else(|| row.pick(WRAPPERS).into_iter().flatten().find_map(reply))
}

fn cells(row: Node<'_>) -> Vec<Derived> {
    let found = reply(row).and_then(|reply| Some((content_text(reply.content)?, reply.logprobs)));
    let Some((text, logprobs)) = found else {
        let status = row.get("response").and_then(|response| response.get("status_code")?.number());
        let failed = status.is_some_and(|status| status != 200.0)
            || row.get("error").is_some_and(|error| error.kind() != Kind::Null);
        return vec![Err(BadRow::whole(if failed { "is a request that failed" } else { "holds no reply" })); 3];
    };
    let answer = answer(&text).to_owned();
    vec![answer_probability(logprobs, &answer), Ok(answer), Ok(text)]
}

/// What follows the last "answer:" or "answer is", else the first line. A yes, a no or a choice's letter that goes
/// on with a reason counts alone.
fn answer(text: &str) -> &str {
    let lowercase = text.to_ascii_lowercase();
    let labelled = lowercase.rmatch_indices("answer").find_map(|(at, label)| {
        let rest = text[at + label.len()..].trim_start_matches(['*', '"', ' ']);
        rest.strip_prefix([':', '=']).or_else(|| rest.strip_prefix("is ").or_else(|| rest.strip_prefix("is:")))
    });
    let start = labelled.unwrap_or(text).trim_start_matches(|c: char| c.is_whitespace() || c == '*');
    let line = match start.strip_prefix('"') {
        Some(rest) => rest.split('"').next(),
        None => start.lines().next(),
    };
    let line = bare(line.unwrap_or_default().trim_end_matches('}'));
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_alphanumeric()).unwrap_or(line.len()));
    let closed = ["yes", "no", "true", "false"].iter().any(|known| word.eq_ignore_ascii_case(known))
        || matches!(word.as_bytes(), [b'A'..=b'J']);
    let ends =
        rest.starts_with(['.', ',', ')', ':', ';', '!', '*']) || rest.starts_with(" (") || rest.starts_with(" -");
    if closed && ends { word } else { line }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_answer_is_the_labelled_one_or_the_first_line() {
        let cases = [
            (" Yes.", "Yes"),
            ("No, since it is even.", "No"),
            ("No one knows", "No one knows"),
            ("A good question.\n**Answer:** (C)\nConfidence: 80%", "C"),
            ("B\nConfidence: 80%", "B"),
            (r#"{"answer": "B", "confidence": 85}"#, "B"),
            ("The answer is 3.5.", "3.5"),
            ("D) Paris", "D"),
        ];
        cases.into_iter().for_each(|(text, answer)| assert_eq!(super::answer(text), answer, "{text}"));
    }
}

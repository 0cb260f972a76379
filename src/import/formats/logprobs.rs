//! The probability of an answer, from the log-probabilities of a response's tokens.

use super::json::{Derived, number_text};
use crate::import::json::Node;
use crate::notice::BadRow;

pub const ANSWER_PROBABILITY: &str = "answer_probability";
/// The text of the response. Its stated confidence is taken from it once the table is read.
pub const COMPLETION: &str = "completion";

/// One token of a response.
struct Token<'a> {
    text: String,
    logprob: Option<f64>,
    /// The likeliest tokens at its place: a list like the tokens', or an object keyed by their texts.
    rivals: Option<Node<'a>>,
}

fn token(node: Node<'_>) -> Option<Token<'_>> {
    let [text, logprob, rivals] = node.pick(["token", "logprob", "top_logprobs"]);
    Some(Token { text: text?.text()?, logprob: logprob.and_then(Node::number), rivals })
}

/// Chat completions list the tokens under `content`, the Responses API lists them bare, and text completions keep
/// three lists side by side.
fn tokens(logprobs: Node<'_>) -> Vec<Token<'_>> {
    let [content, texts, values, rivals] = logprobs.pick(["content", "tokens", "token_logprobs", "top_logprobs"]);
    let Some((texts, values)) = texts.zip(values).filter(|(texts, _)| texts.items().next().is_some()) else {
        return content.unwrap_or(logprobs).items().filter_map(token).collect();
    };
    let mut rivals = rivals.into_iter().flat_map(Node::items);
    let join = |(text, value): (Node<'_>, Node<'_>)| Token {
        text: text.text().unwrap_or_default(),
        logprob: value.number(),
        rivals: rivals.next(),
    };
    texts.items().zip(values.items()).map(join).collect()
}

/// A token or an answer without the spaces and marks around it. `Ġ` and `▁` are tokenizers' signs for a space.
pub fn bare(text: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || "Ġ▁*_`'\"()[],:;!".contains(c);
    text.trim_start_matches(is_mark).trim_end_matches(|c| is_mark(c) || c == '.')
}

/// The probability of the last token that spells `answer`, with its other spellings at that place added.
pub fn answer_probability(logprobs: Option<Node<'_>>, answer: &str) -> Derived {
    let bad = |cause| BadRow::field(ANSWER_PROBABILITY, cause);
    let tokens = logprobs.map(tokens).unwrap_or_default();
    if tokens.is_empty() {
        return Err(bad("cannot be had: the response has no logprobs"));
    }
    let (answer, lowercase) = (bare(answer), bare(answer).to_lowercase());
    let spells = |text: &str| !answer.is_empty() && bare(text).to_lowercase() == lowercase;
    // The answer's own case goes first, so that the word "a" in a later sentence is not taken for the choice A.
    let exact = tokens.iter().rfind(|token| !answer.is_empty() && bare(&token.text) == answer);
    let chosen = exact.or_else(|| tokens.iter().rfind(|token| spells(&token.text)));
    let chosen = chosen.ok_or_else(|| bad("cannot be had: no single token spells the answer"))?;
    let listed = chosen.rivals.into_iter().flat_map(Node::items).filter_map(token);
    let keyed = (chosen.rivals.into_iter().flat_map(Node::members))
        .filter_map(|(text, value)| Some(Token { text: text.text()?, logprob: value.number(), rivals: None }));
    let mut spellings: Vec<Token<'_>> = listed.chain(keyed).filter(|rival| spells(&rival.text)).collect();
    if !spellings.iter().any(|rival| rival.text == chosen.text) {
        spellings.insert(0, Token { text: String::new(), logprob: chosen.logprob, rivals: None });
    }
    // OpenAI writes -9999 for a token that is too unlikely to be listed, which rightly gives 0.
    let total: Option<f64> = spellings.iter().map(|spelling| spelling.logprob.map(libm::exp)).sum();
    total.map(number_text).ok_or_else(|| bad("cannot be had: the answer's logprob is not a number"))
}

/// A message's text, which is a string or a list of parts. Reasoning is no part of it.
pub fn content_text(content: Node<'_>) -> Option<String> {
    let parts: Vec<String> = content.items().filter_map(|part| part.get("text")?.text()).collect();
    content.text().or_else(|| (!parts.is_empty()).then(|| parts.join("\n")))
}

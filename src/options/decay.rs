//! The options of the decay audit.

use super::shared::{SCALE, SEED, SERIES};
use super::spec::*;

specs! {
    CONVERSATION "conversation" "Conversation column", Kind::OptionalColumn,
        "The column that says which conversation a row is from";
    TURN "turn" "Turn column", Kind::Column,
        "The column of turn numbers";
    LABEL "label" "Label column", Kind::Column,
        "The column that calls each claim grounded, inferred or fabricated";
    SCORE "score" "Score column", Kind::Column,
        "A column of grounding scores from 0 to 1, in place of labels";
    SCORE_MEANS "score_means" "A high score means", detected(&["grounding", "hallucination"]),
        "Which way the score runs, instead of what its name suggests";
    GROUP "group" "Group column", Kind::OptionalColumn,
        "A column that gives a series for each model, task or protocol";
    MIN_CONVERSATIONS "min_conversations" "Conversations needed", whole(1, 1_000_000, 10),
        "A turn that fewer conversations reach is marked as thin evidence";
}

pub const TURN_COLUMNS: &[&Spec] = &[&CONVERSATION, &TURN, &LABEL, &SCORE, &SCORE_MEANS, &GROUP, &SERIES, &SCALE];

audit_options! {
    pub struct DecayOptions {
        min_conversations: u64 = MIN_CONVERSATIONS,
        seed: u64 = SEED,
    }
}

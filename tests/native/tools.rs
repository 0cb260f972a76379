//! What eval tools write.

//! Why a call gets no result.

use std::fmt;

use axum::http::StatusCode;
use nexus_network::{Error, Refusal};

/// What an operation returns.
pub type Outcome<T> = Result<T, Failure>;

/// A refusal, or a fault of the server's.
#[derive(Debug)]
pub struct Failure {
    pub(crate) status: StatusCode,
    pub(crate) message: String,
    /// The path to the part of the input that is malformed.
    pub(crate) place: Vec<String>,
}

impl Failure {
    pub(crate) fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string(), place: vec!["body".to_owned()] }
    }

    pub(crate) fn malformed(place: Vec<String>, cause: impl ToString) -> Self {
        Self { place, ..Self::invalid(cause) }
    }

    pub(crate) fn invalid(cause: impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }

    pub(crate) fn unavailable(cause: impl ToString) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, cause)
    }

    pub(crate) fn overloaded() -> Self {
        Self::unavailable("the server has too much in hand; try again shortly")
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match &error {
            Error::Refused(Refusal::Invalid, _) => StatusCode::UNPROCESSABLE_ENTITY,
            Error::Refused(Refusal::Forbidden, _) => StatusCode::FORBIDDEN,
            Error::Refused(Refusal::NotFound, _) => StatusCode::NOT_FOUND,
            Error::Refused(Refusal::Conflict, _) => StatusCode::CONFLICT,
            Error::Refused(Refusal::TooMany, _) => StatusCode::TOO_MANY_REQUESTS,
            Error::Store(cause) => {
                // Its text may be of another caller's step in the same transaction.
                tracing::error!(%cause, "the database failed");
                return Self::unavailable("the database failed; the server's log has the cause");
            }
        };
        Self::new(status, error)
    }
}

impl From<nexus_store::Error> for Failure {
    fn from(cause: nexus_store::Error) -> Self {
        Error::from(cause).into()
    }
}

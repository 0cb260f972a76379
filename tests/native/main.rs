//! Tests through the library and through the command.

mod agent_log;
mod bias;
mod command;
mod confidence;
mod covariance;
mod decay;
mod dependence;
mod explore;
mod formats;
mod library;
mod limits;
mod manual;
mod properties;
mod reading;
mod released;
mod roles;
mod sharing;
mod support;
mod tools;

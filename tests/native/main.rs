//! Tests through the library and through the command.

mod agent_log;
mod bias;
mod command;
mod confidence;
mod covariance;
mod decay;
mod dependence;
mod error_bars;
mod explore;
mod formats;
mod frame;
mod gate;
mod library;
mod limits;
mod manual;
mod properties;
mod reading;
mod released;
mod roles;
mod setup;
mod sharing;
mod site;
mod support;
mod tools;

//! Tests of the `sy` command, a module for each topic.

mod support;

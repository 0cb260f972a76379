//! Clusters, weights, and the error rate of a whole report.

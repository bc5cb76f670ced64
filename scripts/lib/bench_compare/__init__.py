"""What scripts/bench-compare does: results reads, revisions runs, judge compares, and text and page report."""

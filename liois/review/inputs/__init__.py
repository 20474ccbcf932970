"""From what users hand in to the record, and from the record to the estimator's input."""

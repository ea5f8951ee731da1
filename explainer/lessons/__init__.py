"""What students get: hints, the answer check and other numbers. Nothing here needs the model."""

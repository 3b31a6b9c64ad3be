"""Training, tuning and packing the shipped English model."""

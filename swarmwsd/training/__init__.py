"""Models that users train."""

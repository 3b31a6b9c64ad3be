"""Loops on plain arrays that all optimisers share. Internal; see `jit` for the rules they obey."""

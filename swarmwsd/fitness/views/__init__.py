"""The views of a sense that the `knowledge` fitness weighs against each other."""

"""Taking code as its author wrote it: loading it, working out a call, and finding its weights."""

"""Calling a candidate so that no crash, hang or side effect of it can harm the caller."""

"""What surrounds `go`: reading samples, a run's options and order, and its steps."""

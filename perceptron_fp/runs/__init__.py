"""What surrounds `go`: reading samples, a run's conventions, its order, and making its calls."""

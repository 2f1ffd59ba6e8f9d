"""Short programs to run with `python -m perceptron_fp.examples.NAME`."""

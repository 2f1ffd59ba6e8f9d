"""Whether a candidate is a correct perceptron under any conventions, and which one it is."""

"""Following Python code as it runs, to the first visit that goes wrong and the lines that did it."""

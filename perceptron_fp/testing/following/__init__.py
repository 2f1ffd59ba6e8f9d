"""Following Python code as it runs, to the first wrong visit and the lines that made it."""

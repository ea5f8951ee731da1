"""From a file of each format to lines of text or rows of cells."""

"""The files that `grade` writes, and the merging of a teacher's edits to them."""

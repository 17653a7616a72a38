"""Export to the annotation tool INCEpTION, import from it, and a recommender for it."""

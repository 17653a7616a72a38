"""Any pipeline as an external recommender of INCEpTION."""

"""Resources that several engines share: spaCy and transformer models, word lists, corpora and wordnets."""

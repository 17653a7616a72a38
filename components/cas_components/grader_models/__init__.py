"""The inputs, priors and stored states of the graders."""

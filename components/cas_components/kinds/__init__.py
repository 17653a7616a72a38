"""The engines for closed questions, one for each kind."""

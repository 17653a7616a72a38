"""Reads rubrics, in the columns `level_N`, `criterion_N` and `criterion_N_points`, and tables without targets."""
